"""Chooses the renderer for --output-format, and loads no other."""

from typing import Literal

from ldslint.app.batch.report import Report
from ldslint.app.batch.texts import Texts
from ldslint.app.output.summary import render_statistics

Format = Literal["full", "concise", "json", "sarif", "github"]


def render(report: Report, texts: Texts, form: Format, *, color: bool, statistics: bool) -> str:
    match form:
        case "json":
            from ldslint.app.output.json_format import render_json

            return render_json(report, statistics=statistics)
        case _ if statistics:
            return render_statistics(report)
        case "full":
            from ldslint.app.output.full import render_full

            return render_full(report, texts, color)
        case "concise":
            from ldslint.app.output.concise import render_concise

            return render_concise(report, color)
        case "sarif":
            from ldslint.app.output.sarif import render_sarif

            return render_sarif(report, texts)
        case "github":
            from ldslint.app.output.github import render_github

            return render_github(report)
