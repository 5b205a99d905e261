def test_a_measured_effect_becomes_a_scenario_once(visitor):
    visitor.open("whatif?sample=macau")
    visitor.click("Measure an effect")
    assert "than without it" in visitor.text
    visitor.page.get_by_role("button", name="Use in a scenario").dblclick()
    visitor.settle()
    assert "again” costs" in visitor.text
    assert "As measured on Macau" in visitor.text
    assert visitor.page.get_by_role("radio", name="Win", exact=True).is_checked()
