"""Write the two sample exports. Every student and answer in them is simulated."""

import csv
import random
from pathlib import Path

HERE = Path(__file__).parent
TABLES, SEATS = 6, 5
TRAPS = {"Q4", "Q6", "Q7", "Q10", "Q14", "Q18", "Q22"}
FOLLOW = 0.8  # The chance that a student gives their table's answer after conferring.


def simulate(key: dict[str, str], seed: int = 0) -> dict[str, list[list[str]]]:
    """Each student's answers, alone and after conferring."""
    draw = random.Random(seed).random
    alone: list[list[str]] = [[] for _ in range(TABLES * SEATS)]
    conferred: list[list[str]] = [[] for _ in alone]
    for item, right in key.items():
        wrong = "B" if right == "A" else "A"
        ease = 0.35 + 0.25 * draw() if item in TRAPS else 0.6 + 0.2 * draw()
        for first in range(0, len(alone), SEATS):
            own = [right if draw() < ease else wrong for _ in range(SEATS)]
            agreed = max(own, key=own.count)
            for student, answer in enumerate(own, first):
                alone[student].append(answer)
                conferred[student].append(agreed if draw() < FOLLOW else answer)
    return {"alone": alone, "conferred": conferred}


def write_exports(folder: Path) -> None:
    with (HERE / "key.csv").open(encoding="utf-8") as file:
        key = {row["item"]: row["gold"] for row in csv.DictReader(file)}
    for (name, answers), time in zip(simulate(key).items(), ["10:10", "10:20"], strict=True):
        with (folder / f"simulated-{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["SIMULATED: no real class gave these answers"])
            writer.writerow(["Timestamp", "Name", *key])
            for student, row in enumerate(answers):
                stamp = f"2026-01-05 {time}:{student:02}"
                writer.writerow([stamp, student + 1, *row])  # The name is the sheet's number.


if __name__ == "__main__":
    write_exports(HERE)
