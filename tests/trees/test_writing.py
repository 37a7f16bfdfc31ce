import pandas as pd
from commonnexus import Nexus

from relang.trees import cognates_to_nexus


def test_cognate_sets_become_binary_characters():
    rows = [("K'iche'", "hand", "1"), ("Mam", "hand", "1"), ("Mam", "hand", "2"), ("Ixil", "hand", "2")]
    rows += [("K'iche'", "to [go]", "1"), ("Ixil", "to [go]", "7")]
    table = pd.DataFrame(rows, columns=["language", "concept", "cognate"])
    text = cognates_to_nexus(table, ["K'iche'", "Mam", "Ixil", "Awakateko"])
    matrix = Nexus(text).characters.get_matrix()
    states = {name: "".join(state or "?" for state in row.values()) for name, row in matrix.items()}
    assert states == {"Kiche": "01010", "Mam": "011??", "Ixil": "00101", "Awakateko": "0????"}
    assert "[5 to_go_7]" in text
