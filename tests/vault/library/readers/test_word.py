import io

import pytest
from docx import Document

from psos.vault.library.content import Unreadable
from psos.vault.library.readers.formats import read
from tests import files

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def with_body(xml):
    return files.rezipped(
        files.docx([]), "word/document.xml", lambda old: old.replace("<w:body>", f"<w:body>{xml}")
    )


def test_headings_paragraphs_and_tables_come_in_order():
    table = [["Shop", "Cost"], ["Mill", "1.200,50 €"], ["Deli", "7 €"]]
    content = read("a.docx", files.docx(["# Costs", "Before.", table, "After."]))
    assert (
        content.text == "# Costs\n\nBefore.\n\nShop: Mill; Cost: 1.200,50 €\nShop: Deli; Cost: 7 €\n\nAfter."
    )
    assert sum(content.tables[0].columns[1].numbers) == 1207.5
    assert content.title == ""


def test_a_table_that_is_a_form_reads_across():
    content = read("a.docx", files.docx([[["Landlord", "Anna"], ["Tenant", "Ben"], ["Term", "Two years"]]]))
    assert (content.text, content.tables) == ("Landlord: Anna\nTenant: Ben\nTerm: Two years", ())


def test_tracked_deletions_and_hidden_text_are_out_and_insertions_in():
    changes = f"<w:del><w:r><w:delText>900</w:delText></w:r></w:del><w:ins>{run('950')}</w:ins>"
    moved = f"<w:moveFrom>{run('gone')}</w:moveFrom>{run('secret', '<w:vanish/>')}"
    data = with_body(
        f"<w:sdt><w:sdtContent><w:p>{run('Rent is ')}{changes}{moved}</w:p></w:sdtContent></w:sdt>"
    )
    assert read("a.docx", data).text == "Rent is 950"


def test_a_text_box_is_read_once():
    box = f"<w:txbxContent><w:p>{run('In the box.')}</w:p></w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    data = with_body(
        f"<w:p>{run('Outside.')}<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r></w:p>"
    )
    assert read("a.docx", data).text == "Outside.\n\nIn the box."


def test_a_footnote_follows_its_paragraph():
    data = with_body(
        f'<w:p>{run("Rent")}<w:r><w:footnoteReference w:id="7"/></w:r></w:p><w:p>{run("End")}</w:p>'
    )
    note = f'<w:footnotes xmlns:w="{NAMESPACE}"><w:footnote w:id="7"><w:p>{run("With heating.")}</w:p>'
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"
    link = f'<Relationship Id="notes" Type="{kind}" Target="footnotes.xml"/></Relationships>'
    data = files.rezipped(data, "word/footnotes.xml", lambda _: f"{note}</w:footnote></w:footnotes>")
    data = files.rezipped(
        data, "word/_rels/document.xml.rels", lambda old: old.replace("</Relationships>", link)
    )
    assert read("a.docx", data).text == "Rent[1]\n\n[1] With heating.\n\nEnd"


def test_clauses_get_their_numbers_and_a_letterhead_comes_once():
    document = Document()
    document.sections[0].header.paragraphs[0].text = "Berg Property"
    document.sections[0].footer.paragraphs[0].text = "Page 1 of 2"
    for text, style in (("Rent", "List Number"), ("Notice", "List Number"), ("Keys", "List Bullet")):
        document.add_paragraph(text, style)
    assert read("a.docx", files.saved(document)).text == "Berg Property\n\n1. Rent\n2. Notice\n- Keys"


def test_a_document_of_pictures_is_named():
    document = Document()
    document.add_picture(io.BytesIO(files.photo()))
    with pytest.raises(Unreadable, match="OCR"):
        read("a.docx", files.saved(document))
