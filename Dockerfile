FROM python:3.12-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/daing \
    && /opt/daing/bin/pip install --no-cache-dir --constraint constraints.txt '.[server]'

FROM python:3.12-slim
COPY --from=build /opt/daing /opt/daing
RUN useradd --uid 1000 --create-home daing && install -d -o daing -g daing -m 700 /data
USER daing
WORKDIR /data
ENV PATH=/opt/daing/bin:$PATH DAING_DATA_DIR=/data
EXPOSE 8000
CMD ["daing", "serve", "--host", "0.0.0.0"]
