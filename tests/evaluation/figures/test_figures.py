import re

import pytest
from django.urls import reverse
from matplotlib import colormaps
from matplotlib.figure import Figure

from evaluation.exports.figure_views import figure_download
from evaluation.exports.registry import build_table
from evaluation.figures import systems
from evaluation.figures.canvas import BLUE, ORANGE, ink_on, render
from evaluation.figures.catalogue import BURMESE_FONT, FIGURES
from evaluation.scoring.jobs import finish_scoring
from tests.support.exports import rated_campaign, study_dataset


@pytest.fixture
def campaign(make_dataset):
    campaign = rated_campaign(study_dataset(make_dataset, 6), judges=3, error_tags=True)
    finish_scoring(campaign.dataset)
    return campaign


def svg(campaign, figure, **options):
    return b"".join(figure_download(campaign, figure, "svg", options).chunks).decode()


def test_every_figure_is_drawn_and_says_when_its_ratings_are_simulated(campaign):
    campaign.is_simulated = True
    for name in FIGURES:
        image = svg(campaign, name, criterion="fluency", tag="domain:news")
        assert 'id="axes_1"' in image, name
        assert "simulated ratings" in image and "domain:news" in image


def test_the_points_and_lines_are_the_tables_means_and_intervals(campaign):
    rows = build_table(campaign, "scores", {"criterion": "adequacy"}).rows
    systems.draw_scores(figure := Figure(), "Adequacy", rows, "mean", "mean", "")
    axes = figure.axes[0]
    assert [label.get_text() for label in axes.get_yticklabels()] == [r["system"] for r in rows]
    drawn = [list(line.get_xdata()) for line in axes.lines if line.get_linestyle() in ("-", "None")]
    assert drawn == [xs for r in rows for xs in ([r["ci_low"], r["ci_high"]], [r["mean"]])]


def test_a_lower_penalty_wins_the_head_to_head_and_is_marked_without_colour():
    row = {"system_a": "A", "system_b": "B", "difference": -1.5, "significant": True, "winner": "A"}
    systems.draw_head_to_head(figure := Figure(), "MQM", ["A", "B"], [row])
    axes = figure.axes[0]
    assert [(t.get_position(), t.get_text()) for t in axes.texts] == [
        ((1, 0), "−1.50*"),
        ((0, 1), "+1.50*"),
    ]
    assert [text.get_color() for text in axes.texts] == [ink_on(BLUE), ink_on(ORANGE)]
    assert ink_on(BLUE) != ink_on(ORANGE), "the two differ in lightness, so they survive in grey"
    assert ink_on(colormaps["Blues"](0.12)) != ink_on(colormaps["Blues"](0.97))


def test_a_figure_with_nothing_to_show_says_why(make_dataset):
    lone = rated_campaign(study_dataset(make_dataset, 2), "da", judges=1)
    assert "more than one judge" in svg(lone, "agreement")


def test_letters_from_different_fonts_never_share_a_glyph():
    letters = "".join(filter(str.isalpha, map(chr, range(0x41, 0x130)))) + "ΑΒαβЖжကခ"
    image = render(("canvas:nothing_to_draw", [letters]), "", ["svg"], BURMESE_FONT)["svg"]
    glyphs = re.findall(rb'<path id="([^"]+)"', image)
    assert len(set(glyphs)) == len(letters)
    assert not any(b"LastResort" in glyph for glyph in glyphs)


def test_figures_come_in_three_formats_by_page_api_and_command(campaign, researcher, api, cli):
    def url(route, format):
        return reverse(route, args=[campaign.id, "scores", format])

    page = researcher.get(url("campaign-figure", "svg"))
    assert page["Content-Type"] == "image/svg+xml"
    assert "default-src 'none'" in page["Content-Security-Policy"]
    pdf = api.get(url("api-campaign-figure", "pdf")).content
    assert pdf.startswith(b"%PDF") and b"/Type3" not in pdf and b"NotoSansMyanmar" in pdf
    png = cli("export", "scores", "--campaign", "Live", "--format", "png").stdout_bytes
    assert png.startswith(b"\x89PNG")
    assert api.get(url("api-campaign-figure", "gif")).status_code == 400
    assert api.get(url("api-campaign-figure", "svg"), {"criterion": "x"}).status_code == 400
