"""English in, a verdict out, with the real parser. Each construction comes with a near miss."""

# ruff: noqa: E501

import pytest

CASES = """
+ All ferns are plants. | Every plant needs light. > Ferns need light.
? All ferns are plants. | Moss is a plant. > Moss is a fern.
- No owls swim. | Hoot is an owl. > Hoot swims.
+ Some nurses are cyclists. | All cyclists own helmets. > Some nurses own helmets.
? Some nurses are cyclists. | Some cyclists are poets. > Some nurses are poets.
? Most birds fly. | Pip is a bird. > Pip flies.
+ Most birds fly. > Some birds fly.
? Not all boats have sails. | The Swift is a boat. > The Swift does not have sails.
- Not all boats have sails. > Every boat has sails.
- Only tenants may park here. | Ola is not a tenant. > Ola may park here.
? Only tenants may park here. | Ola is a tenant. > Ola may park here.
+ All staff except interns get a bonus. | Ann is staff. | Ann is not an intern. > Ann gets a bonus.
? All employees except interns get a bonus. | Ann is an employee. > Ann gets a bonus.
- Everyone except Tom passed. > Tom passed.
+ If the fuse blows, the lamp fails. | The lamp does not fail. > The fuse does not blow.
? If the fuse blows, the lamp fails. | The lamp fails. > The fuse blows.
? The talks will resume if the shelling stops. > The talks will resume.
+ The match goes ahead unless it rains. | It does not rain. > The match goes ahead.
+ The oven heats only if the door is shut. | The oven heats. > The door is shut.
? The oven heats only if the door is shut. | The door is shut. > The oven heats.
+ If a parcel is late, it is free. | This box is a parcel. | This box is late. > This box is free.
+ If you return the book, you get a refund. | Mia returned the book. > Mia gets a refund.
- You must be at least 18 to vote. | Sam is 16 years old. > Sam can vote.
? You must be at least 18 to vote. | Sam is 20 years old. > Sam can vote.
+ The key is in the shed or in the hall. | The key is not in the shed. > The key is in the hall.
? Ann is a nurse or a vet. > Ann is a nurse.
- Ann is neither a nurse nor a vet. > Ann is a vet.
- Ann is not a nurse or a vet. > Ann is a vet.
? A brick is the smallest part of a wall. | Al owns a red brick. | Bo owns a brick. > Bo owns a red brick.
+ A brick is the smallest part of a wall. | The block is a brick. > The block is the smallest part of a wall.
+ Ann is the mayor. | The mayor owns a boat. > Ann owns a boat.
+ Guests who have a key can swim. | Al is a guest. | Al has a key. > Al can swim.
? Guests who have a key can swim. | Al is a guest. > Al can swim.
+ Metals conduct heat quickly. > Metals conduct heat.
? Metals conduct heat. > Metals conduct heat quickly.
? Ann does not run quickly. > Ann does not run.
? The museum is free on Sundays. > The museum is free.
? Ann almost won the race. > Ann won the race.
+ The kettle is made of copper. | Copper is a kind of metal. > The kettle is made of metal.
? Dumbo is a small elephant. | Elephants are animals. > Dumbo is a small animal.
? Ann has a fake passport. > Ann has a passport.
+ The rim is part of the wheel. | The wheel is part of the cart. > The rim is part of the cart.
+ Ann was born in Lyon. | Lyon is in France. > Ann was born in France.
+ The dog chased the cat. > The cat was chased by the dog.
? The dog chased the cat. > The cat chased the dog.
? The dog was chased. > The dog chased.
+ Ann is taller than Bob. | Carl is shorter than Bob. > Ann is taller than Carl.
- Ann is taller than Bob. > Bob is taller than Ann.
? Ann is taller than Bob. | Carl is taller than Bob. > Ann is taller than Carl.
+ The audit is before the review. | The vote is after the review. > The audit is before the vote.
+ Orders over $100 get a discount. | Maria placed a $150 order. > The order gets a discount.
? Orders over $100 get a discount. | Maria placed a $100 order. > The order gets a discount.
+ The parcel weighs 6 kg. > The parcel weighs more than 5000 grams.
- The parcel weighs 4 kg. > The parcel weighs more than 5 kg.
? Ann said that the bridge is safe. > The bridge is safe.
+ Ann confirmed that the bridge is safe. > The bridge is safe.
? Ann plans to sell the farm. > Ann sells the farm.
- Ann failed to sell the farm. > Ann sold the farm.
? Ann was a nurse. > Ann is a nurse.
? Tom and Ann are married. | Bob and Sue are married. > Tom and Sue are married.
? Everyone who is tall can reach the shelf. | The tower is tall. > The tower can reach the shelf.
+ Ann is a nurse. | She owns a boat. > Ann owns a boat.
? The otter is clever if it is young. | The otter is young. | The heron is young. > The heron is clever.
? Members get a discount. | Kim was a member. > Kim gets a discount.
? Directors sign contracts. | Bob reports to Ann. | She is a director. > Bob signs contracts.
? Staff can enter, but only with a badge. | Sam is staff. > Sam can enter.
? Applicants with a score above 3 and two references are eligible. | Lena is an applicant. | Lena has a score of 4. > Lena is eligible.
? Employees get a bonus. | Interns are excluded. | Priya is an employee. > Priya gets a bonus.
+ Employees get a bonus. | Interns are excluded. | Priya is an employee. | Priya is not an intern. > Priya gets a bonus.
? Hydrogen and oxygen form water. > Hydrogen forms water.
? Dogs are widespread. | Rex is a dog. > Rex is widespread.
? Ann is tall. | Ann is not tall. > The moon is square.
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_a_verdict(verdict, case):
    assert verdict(*case[2:].split(" > ")) is {"+": True, "-": False, "?": None}[case[0]]


def test_what_cannot_be_read_proves_only_itself(verdict):
    garbled = "Blue the if, or and of sometimes"
    assert verdict(garbled, garbled) is True
    assert verdict(garbled, "The sky is blue.") is None


def test_long_lists_do_not_multiply(verdict):
    names = ", ".join(f"Name{letter}" for letter in "abcdefghijklmnopqrst")
    sentence = f"{names} and Zoe sent {names} and Zoe to {names} and Zoe."
    assert verdict(sentence, sentence) is True
