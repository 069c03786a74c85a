from training import labelled
from training.held_out import Overlap

LEAD = "Vláda ve středu schválila nový zákon o státní službě a poslala ho do Sněmovny"


def test_overlap_sees_copies_parts_and_wholes():
    barred = Overlap([LEAD])
    assert LEAD.upper().replace("STŘEDU", "ÚTERÝ") in barred
    assert (
        f"Titulek o něčem jiném. {LEAD}. A ještě dlouhá další věta, která v původním textu vůbec nebyla."
        in barred
    )
    assert "Vláda ve středu jednala o cenách energií a o platech učitelů" not in barred


def test_no_dev_article_or_near_copy_is_learnt_from(data):
    from training.fast_model import unlabelled_pool

    measured = [e for lang in ("cs", "sr") for e in labelled.seed(lang, "dev")]
    drawn = [pointer for split in ("dev", "tune") for pointer, _ in labelled.pointers(split)]
    learnt = [pointer for pointer, _ in labelled.pointers(*labelled.TRAINING)] + unlabelled_pool()
    assert len(labelled.pointers(*labelled.TRAINING)) >= 15_000
    assert not {p[:2] for p in learnt} & {p[:2] for p in drawn}
    assert not {p.source.address for p in learnt} & {e.article for e in measured}
    sentences = Overlap([e.target.text for e in measured] + [p.target.text for p in drawn])
    texts = {p.target.text for p in learnt} | {e.target.text for e in labelled.training_mentions()}
    assert [text for text in texts if text in sentences] == []


def test_pointers_mark_names(data):
    for split in labelled.TRAINING:
        for pointer, _ in labelled.pointers(split):
            text, start, end = pointer.target
            assert text[start].isupper() or (split == "stand-ins" and text[start].islower())
            assert not text[end : end + 1].isalpha()
