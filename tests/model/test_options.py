from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppdm_sql import InputError
from ppdm_sql.model.options import Frequency
from ppdm_sql.model.thresholds import Thresholds


@pytest.mark.parametrize("written", ["0.07", "7%", " 7 % ", "7/100", 0.07, Fraction(7, 100)])
def test_a_share_is_exact_however_it_is_written(written):
    assert Frequency.parse({"min_support": written}).min_support == Fraction(7, 100)


def test_a_float_means_the_fraction_that_made_it():
    assert Frequency.parse({"min_confidence": 5 / 6}).min_confidence == Fraction(5, 6)


@pytest.mark.parametrize("written", ["nan", "inf", "1e999999999", "", "1/0", "-1", "0,5", True])
def test_what_is_no_share_is_refused_by_name(written):
    with pytest.raises(InputError, match="--min-support"):
        Frequency.parse({"min_support": written})


@given(st.integers(1, 10**6), st.integers(1, 10**6), st.sampled_from([-1, 0, 1]))
def test_the_small_ratio_decides_as_the_threshold_does(count, extra, nudge):
    confidence = Fraction(count, count + extra) + Fraction(nudge, 10**17)
    top, bottom = Thresholds(confidence=confidence).confidence_ratio()
    assert bottom <= 2**31
    assert (count * bottom >= (count + extra) * top) == (nudge <= 0)
