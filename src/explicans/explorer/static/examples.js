// What the views offer before anything is typed. The tests run each one on the bundled models.

export const PAIRS = [
  ["A woman is slicing tomatoes in a small kitchen.", "A person is preparing food."],
  ["Two boys are racing their bicycles down a hill.", "The boys are asleep in their beds."],
  ["An old man is reading a newspaper on a park bench.", "The man is waiting for his daughter."],
  ["A brown dog leaps over a fallen tree.", "An animal is jumping."],
  ["A girl in a yellow raincoat is splashing in a puddle.", "The girl is wearing a blue swimsuit."],
  ["A band is playing on a stage at night.", "The band is playing its most famous song."],
].map(([premise, hypothesis]) => ({ premise, hypothesis }));

export const CHECKS = [
  {
    name: "A summary of a report",
    source: `The ferry carried 41,200 passengers in 2024, up from 38,900 the year before. July was the busiest month. \
Storms closed the crossing on eleven days, all of them in winter.

The old diesel boat was sold in March. Its replacement, the Petrel, runs on batteries and makes the crossing in \
25 minutes. She was built at Combe Yard and cost £2.4 million.

Fares did not change. The council will decide next spring whether to add an evening sailing.`,
    text: `More than 40,000 people took the ferry in 2024. The new boat is powered by batteries. It cost £4.2 million. \
Passengers have praised its quiet cabin.`,
  },
  {
    name: "An answer to a question",
    source: `The library opens at nine on weekdays and is closed on Sundays. Members may borrow up to eight books at a time. \
Loans last three weeks, and can be renewed online.`,
    question: "How many books may a member borrow?",
    text: "Twelve.",
  },
  {
    name: "An answer that cites passages",
    source: "The ridge trail is 14 km long and takes about five hours.",
    source2: "Dogs must be kept on a lead on the ridge trail.",
    source3: '{"hut": "Tarn Hut", "beds": 12, "price per night": "€30"}',
    text: "The ridge trail is 14 km long [1]. Dogs must be kept on a lead [3]. Tarn Hut has 20 beds [3].",
  },
];

export const STEPS = [
  ["copper is a kind of metal", "metals conduct electricity"],
  ["friction produces heat", "rubbing two sticks together causes friction"],
  ["a fern is a kind of plant", "plants require sunlight to grow"],
  ["a trout is a kind of fish", "a fish is a kind of animal", "animals need oxygen"],
];

export const PROOFS = [
  {
    hypothesis: "Biscuit needs a walk every day.",
    facts: `Biscuit is a beagle.
Pepper is a parrot.
A beagle is a kind of dog.
A parrot is a kind of bird.
Dogs need a walk every day.
Birds need a large cage.`,
  },
  {
    hypothesis: "The kettle conducts heat.",
    facts: `The kettle is made of copper.
Copper is a kind of metal.
Things made of metal conduct heat.
The handle is made of wood.`,
  },
  { hypothesis: "A trout requires dissolved oxygen.", from: "corpus", corpus: "science-facts" },
];

export const SENTENCES = [
  "animals require food for survival",
  "heavy rain causes rivers to overflow",
  "a heron is a kind of bird",
  "the sun heats the surface of the ocean",
  "plants do not grow in the dark",
];
