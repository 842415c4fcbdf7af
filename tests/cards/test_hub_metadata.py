"""Cards hold only ids that the Hub accepts, whatever users call their data and licences."""

import json

import pytest
from huggingface_hub import DatasetCard, ModelCard, metadata_load, metadata_save
from huggingface_hub.utils import validate_repo_id

from dataset_scripts import SCRIPTS, builder_class
from ima.cards.dataset_card import About, ExportedConfig, dataset_card
from ima.cards.hub_metadata import licence_id
from ima.cards.model_card import run_card
from tests.samples import error_of, ima

pytestmark = pytest.mark.usefixtures("hub")

ELSEWHERE = [
    "mine.csv (held-out part)",
    "owner/data (held-out part)",
    "owner/data:small (held-out part)",
    "deep_rules:depth1 + deep_rules:depth2",
    "depth-3/test.jsonl",
    "squad",  # a folder of that name
    "<Dataset>",
    "规则.csv",
    "问题.csv",
    "owner/données",
    "owner/a--b",
    "owner/" + "x" * 97,
]


def indexed(run, names):
    record, config = (json.loads((run / name).read_text()) for name in ("run.json", "config.json"))
    record["results"] = [{**record["results"][0], "dataset": name} for name in names]
    (model,) = ModelCard(run_card(record, config).content).data.to_dict()["model-index"]
    return [result["dataset"] for result in model["results"]]


def test_other_data_gets_a_valid_id_of_its_own_and_keeps_its_name(run):
    for name, dataset in zip(ELSEWHERE, indexed(run, ELSEWHERE), strict=True):
        validate_repo_id(dataset["type"])
        assert dataset["type"].startswith("custom-") and "config" not in dataset
        assert dataset["name"].startswith(name)


def test_hub_ids_and_our_names_stay(run):
    found = indexed(run, ["Owner/data.v2", "owner/data:small", "pararules:depth-3"])
    expected = [("Owner/data.v2", None), ("owner/data", "small"), ("pararules", "depth-3")]
    assert [(dataset["type"], dataset.get("config")) for dataset in found] == expected


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ("MIT", "mit"),
        ("CC BY-SA 4.0", "cc-by-sa-4.0"),
        ("MIT, Apache-2.0", ["mit", "apache-2.0"]),
        ("Acme, internal use only", "other"),
    ],
)
def test_a_datasets_licence_is_an_id_and_its_wording_stays_in_the_text(stated, expected):
    card = dataset_card("mine", About("mine", "", "mine", stated), [ExportedConfig("default", "", {}, True)])
    assert DatasetCard(card.content).data.license == expected
    assert card.text.count(f"Licence: {stated}.") == 1


def test_our_scripts_licences_are_ids():
    licences = [builder_class(name).LICENCE for name in SCRIPTS]
    assert list(map(licence_id, licences)) == licences


def test_a_push_mends_an_old_or_edited_card(hub, run, caplog):
    readme = run / "README.md"
    metadata = metadata_load(readme)
    metadata["model-index"][0]["results"][0]["dataset"]["type"] = "mine.csv (held-out part)"
    metadata.update(license="Acme 1.0", datasets=["squad", "my rows.csv"], base_model="../first")
    metadata_save(readme, metadata)
    ima("push", run, "owner/mine")

    card = ModelCard(hub.repos["models/owner/mine"].files["README.md"].decode())
    assert (card.data.license, card.data.datasets, card.data.base_model) == ("other", ["squad"], None)
    assert "Licence: Acme 1.0." in card.text and "my rows.csv" in caplog.text
    validate_repo_id(card.data.eval_results[0].dataset_type)
    assert metadata_load(readme) == metadata


def test_a_licence_is_known_in_any_case_and_a_made_up_one_is_refused(hub, rows, tmp_path, capsys):
    folder = tmp_path / "exported"
    ima("export", rows, "--output-dir", folder, "--no-audit")
    assert "apache-2.0" in error_of(capsys, "push", folder, "owner/data", "--licence", "apache2")

    def state(licence):
        metadata_save(folder / "README.md", {**metadata_load(folder / "README.md"), "license": licence})

    state("Unknown")
    assert "no known licence" in error_of(capsys, "push", folder, "owner/data")
    assert not hub.repos
    state("MIT")
    for name, flags in {"plain": [], "flag": ["--licence", "Mit"]}.items():
        ima("push", folder, f"owner/{name}", *flags)
        assert DatasetCard(hub.repos[f"datasets/owner/{name}"].files["README.md"].decode()).data.license == "mit"
