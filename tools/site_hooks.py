"""Adds the pages at the root of the repository to the manual's website. MkDocs calls these hooks.

On the site those pages stand beside the ones in docs/, so the links between the two change.
"""

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).parent.parent
ROOT_PAGES = ("CHANGELOG.md", "CONTRIBUTING.md")
_STEP_OUT_OF_DOCS = re.compile(rf"\.\./(?={'|'.join(map(re.escape, ROOT_PAGES))})")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for name in ROOT_PAGES:
        files.append(File.generated(config, name, abs_src_path=str(ROOT / name)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    if page.file.src_uri in ROOT_PAGES:
        return markdown.replace("](docs/", "](")
    return _STEP_OUT_OF_DOCS.sub("", markdown)
