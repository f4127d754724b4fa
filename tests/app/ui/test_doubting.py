from PySide6.QtWidgets import QComboBox


def test_an_answer_is_checked_corrected_and_the_correction_removed(owner, write):
    owner.add(write("lease.txt", "The monthly rent is 940 euros."))
    owner.ask("What is the monthly rent?")
    owner.click("Check this")
    owner.sees("Your documents confirm it")
    owner.click("This is wrong")
    owner.click("I know the right answer")
    owner.click("Save")
    owner.sees("Type the right answer")
    owner.type("The right answer", "<b>990</b> euros")
    owner.click("Save")
    owner.sees("Noted.")
    owner.click("Activity")
    owner.click("Corrections")
    owner.sees("The right answer is “<b>990</b> euros”.")
    owner.click("Remove the correction")
    owner.sees("No corrections yet")


def test_a_task_is_corrected_with_the_tool_that_was_meant(owner, folder):
    owner.ask("Show a.txt")
    owner.click("This is wrong")
    owner.wait(lambda: owner.visible(QComboBox))
    (tools,) = (box for box in owner.visible(QComboBox) if box.accessibleName() == "What I should have done")
    tools.setCurrentIndex(tools.findData("total"))
    owner.click("Save")
    owner.sees("Noted.")
    assert [case.expected for case in owner.window.host.corrections.all()] == [("total",)]
