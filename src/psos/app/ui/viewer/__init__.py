"""Shows a document beside the page that cites it."""

from psos.app.ui.viewer.panel import Viewer

__all__ = ["Viewer"]
