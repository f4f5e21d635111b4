"""Runs Playwright tests of the judge's page in a system's own Firefox and WebKit.

Playwright drives only its own patched builds of those two, so `page.py` offers the part of its
interface that these tests use, over WebDriver.
"""
