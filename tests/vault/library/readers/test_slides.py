import io

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from psos.vault.library.content import Unreadable
from psos.vault.library.readers.formats import read
from tests import files


def test_slides_are_pages_with_their_groups_tables_charts_and_notes():
    deck = pptx.Presentation()
    deck.core_properties.author = "Curie, Marie"
    first, _, last = (deck.slides.add_slide(deck.slide_layouts[layout]) for layout in (1, 6, 6))
    first.shapes.title.text, first.placeholders[1].text = "The mill", "Built in 1820\nSold\vtwice"
    first.notes_slide.notes_text_frame.text = "Mention the roof."
    table = last.shapes.add_table(3, 2, 0, 500, 900, 900).table
    for cell, text in zip(table.iter_cells(), ("Part", "Cost", "Roof", "900", "Door", "80"), strict=True):
        cell.text = text
    last.shapes.add_group_shape().shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Repairs"
    (values := CategoryChartData()).categories = ["May", "June"]
    values.add_series("Guests", (3, 5))
    last.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 2000, 900, 900, values)

    content = read("talk.ppt", files.saved(deck))
    assert content.text == (
        "# The mill\n\nBuilt in 1820\nSold\ntwice\n\nSpeaker notes: Mention the roof.\n\n"
        "Repairs\n\nPart: Roof; Cost: 900\nPart: Door; Cost: 80\n\nGuests\nMay: 3\nJune: 5"
    )
    assert content.pages == (0, content.text.index("Repairs"), content.text.index("Repairs"))
    assert (content.title, content.authors) == ("", ("Marie Curie",))
    assert sum(content.tables[0].columns[1].numbers) == 980


def test_a_deck_of_pictures_is_named():
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_picture(io.BytesIO(files.photo()), 0, 0)
    with pytest.raises(Unreadable, match="only pictures"):
        read("a.pptx", files.saved(deck))
