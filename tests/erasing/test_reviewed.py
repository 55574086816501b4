"""What an owner or a recipient would notice in an erasing release."""

import pandas as pd
import pytest
from erasing.planted import LOAD, shop


@pytest.mark.slow
def test_a_moved_line_goes_to_a_basket_on_its_own_price_list(workspace):
    lines = [
        (receipt, item, f"{(int(item[1:]) + 1) * (1.25 if receipt % 2 else 2.5):.2f}")
        for receipt, basket in enumerate(shop(0, ["i0 => i1"], size=3000))
        for item in basket
    ]
    source = pd.DataFrame(lines, columns=["receipt", "item", "price"])
    data = workspace.load(source, name="data", **LOAD["long"])
    release = data.release(hide="i0 => i1", keep="all")
    frame = release.to_frame()
    factor = frame.price.astype(float) / (frame.item.str[1:].astype(int) + 1)
    odd_ones = ((factor == 1.25) != (frame.receipt.astype(int) % 2 == 1)).sum()
    # Pairing at random would put half of them on the other list.
    assert release.lines_moved > 100 and odd_ones < release.lines_moved / 5
