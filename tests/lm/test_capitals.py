import relang


def test_capitals_are_those_inside_sentences():
    text = ["However, we met NATO in Bonn.", "However it was, Bonn. Frankly the Bank is a bank", "we and Zed, however"]
    assert list(relang.train(text).capitals) == ["Bonn", "NATO", "Zed"]
    assert list(relang.train(text, min_count=2).capitals) == ["Bonn"]
    assert not relang.train(text, tokenizer="whitespace").capitals
