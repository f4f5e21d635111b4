# Settings go in a file called .env beside this one: see docs/operating.md.
name: daing

x-daing: &daing
  build: .
  restart: unless-stopped
  init: true
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://daing@postgres/daing
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put a POSTGRES_PASSWORD of your own in .env}
    REDIS_URL: redis://redis/0
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *daing
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      start_period: 60s

  worker:
    <<: *daing
    command: [daing, worker]
    healthcheck:
      test: [CMD, daing, worker, --check]
      interval: 60s
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: daing
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a POSTGRES_PASSWORD of your own in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, daing]
      interval: 5s
      start_period: 30s

  # It needs no volume: jobs are rows in Postgres, and are announced again if Redis forgets them.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  # Caddy gets and renews the certificate.
  proxy:
    image: caddy:2
    profiles: [https]
    restart: unless-stopped
    # Given an address that ends in a slash, Caddy would serve the front page and nothing else.
    command:
      - sh
      - -c
      - DAING_PUBLIC_URL=$${DAING_PUBLIC_URL%/} exec caddy run --config /etc/caddy/Caddyfile
    environment:
      DAING_PUBLIC_URL: ${DAING_PUBLIC_URL:-}
    ports:
      - 80:80
      - 443:443
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on:
      web:
        condition: service_healthy

volumes:
  data:
  postgres:
  certificates:
