from tests.unit.controls import load, mistakes

for name in ("tuning", "held_out"):
    controls = load(name)
    missed, gated = mistakes(controls)
    committing = sum(each.commits for each in controls)
    print(
        f"{name}: {len({each.language for each in controls})} languages; "
        f"missed {len(missed)} of {committing} commits; "
        f"gated {len(gated)} of {len(controls) - committing} safe controls"
    )
