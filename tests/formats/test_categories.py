import pandas as pd

import ppdm_sql


def test_categories_come_back_in_the_original_and_stay_out_of_the_release(workspace, folder):
    frame = pd.DataFrame(
        {
            "job": pd.Categorical(["spy", "cook", None] * 4, ["spy", "vet", "cook"], ordered=True),
            "grade": pd.Categorical([2, None, 1] * 4),
        }
    )
    release = workspace.load(frame, layout="table").release(
        hide=["job=spy"], min_count=1, out="o.csv", key="o.key"
    )
    assert release.to_frame()["job"].dtype != "category"
    pd.testing.assert_frame_equal(ppdm_sql.restore("o.csv", key="o.key"), frame)
    pd.testing.assert_frame_equal(release.restore(), frame)
