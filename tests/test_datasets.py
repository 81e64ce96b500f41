"""The bundled sets are intact, and load as their catalogue and an independent reader say."""

import gzip
import hashlib

import numpy as np
import pytest

from reference.datasets import FOLDER, catalogue, load_dataset


def test_the_catalogue_lists_the_18_files():
    files = {path.name.removesuffix(".csv.gz") for path in FOLDER.glob("*.csv.gz")}
    assert set(catalogue()) == files
    assert len(files) == 18


@pytest.mark.parametrize(("name", "entry"), catalogue().items(), ids=catalogue())
def test_each_set_has_its_checksum_counts_and_credit(name, entry):
    content = gzip.decompress((FOLDER / f"{name}.csv.gz").read_bytes())
    assert hashlib.sha256(content).hexdigest() == entry["sha256"]
    data = load_dataset(name)
    assert data.X.shape == (entry["rows"], len(data.names))
    assert (data.features, data.missing) == (entry["features"], entry["missing_cells"])
    assert np.bincount(data.y).tolist() == [entry["rows"] - entry["positives"], entry["positives"]]
    assert all(entry[key] for key in ("creators", "citation", "licence"))


@pytest.mark.parametrize("name", ["german", "breast_cancer"])
def test_values_and_coding_agree_with_pandas(name):
    pd = pytest.importorskip("pandas")
    categories = dict.fromkeys(catalogue()[name]["categorical"], str)
    frame = pd.read_csv(
        FOLDER / f"{name}.csv.gz", dtype=categories, keep_default_na=False, na_values=[""]
    )
    coded = pd.get_dummies(frame, prefix_sep="=", dtype=float)
    for column in categories:
        coded.loc[frame[column].isna(), coded.columns.str.startswith(f"{column}=")] = np.nan
    data = load_dataset(name)
    assert {*data.names, "label"} == set(coded)
    np.testing.assert_array_equal(data.X, coded[data.names])
    np.testing.assert_array_equal(data.y, frame["label"])


def test_an_unknown_name_gets_the_list():
    with pytest.raises(ValueError, match=r"'abalone'.*'thyroid', not 'thyriod'"):
        load_dataset("thyriod")
