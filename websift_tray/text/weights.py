"""Every weight of the ranking. Each rule is off at 0, so that its gain can be measured."""

# What other words count for, beside those that are ranked by.
ALIAS = 0.8
OTHER_PARTS = 0.18  # The rest of the question, when one part or alias is ranked.

# How much of a word's worth a passage borrows from each thing around it.
LABEL = 0.8
HEADING = 0.85
OUTER_HEADING = 0.3
BEFORE = 0.5  # The passage before it.

# What is added to a passage's points.
NAME = 0.5  # For the words of its own heading or term.
NAME_FIT = 0.5  # And more, the less else that name has.
ENTRY = 1.3  # For how well its whole entry or section matches.
ENTRY_AT_MOST = 1.5  # Beside how well it matches itself.

# The share that a passage gains...
LEAD = 0.4  # Near the start of the page.
OPENING = 0.2  # As the first under a heading or a term.
FACT = 0.1  # With a version, or a number and its unit.
ANSWER_KIND = 0.4  # With a date for "when", and the like.
EXAMPLE = 0.7  # As code, when code is asked for.
STEPS = 0.4  # As a step, when the question is how.
HOW_CODE = 0.2  # As code, likewise.

# ...and the share that it loses.
ASIDE = 0.4  # Beside the main text.
SCRAP = 0.3  # As a line of a few words.
EMPTY_SCRAP = 0.7  # The same without a word of the query, such as a greeting.
OLDER = 0.7  # In an earlier release, when the latest is asked for.
NOTHING_NEW = 0.15  # When better passages elsewhere have all that it has of the query.
LACKS_NAME = 0.4  # When the best passage has an identifier of the query, and it has none.

# The share that a word of the query loses.
TITLE = 0.45  # It is in the page's title, and so finds no place within the page.
TRANSLATION = 0.5  # The page also has the word as it was written.

# What the best passage for something else is worth, where the best for the query is worth 1.
ALIAS_BEST = 0.95
ALIAS_ECHO = 0.4  # How much that depends on its worth for the whole query.
PART_BEST = 1.1
WEAK_PART_BEST = 0.8  # With few of its words in one place, or among several pages.
KEY_POST = 0.5  # The accepted or top answer, or the asker's last word...
ASKED_POST_BEST = 1.1  # ...and the one that the question names so.

# How much a passage needs each thing, where 1 is as much as it is needed itself.
WHOLE = 1.3  # The rest of the very procedure or example that was asked for.
SHORT_UNIT = 1.0  # The rest of a short list or table.
STEP_DETAIL = 0.95
OWN_PARAGRAPH = 0.85
NEAR_CODE = 0.85  # When the question is how.
GOVERNING = 0.75  # A caveat, a default, or the sentence that says what an entry is.
USAGE = 0.9  # The syntax with which its section opens.
WHOLE_ENTRY = 0.75
NEAR_TEXT = 0.7
SUBSECTIONS = 0.9  # Their openings, under a heading that says what is asked.
REACH = 2500  # At this many characters from a passage, text is needed half as much.

# Sharing the budget.
COST = 0.16  # Of two equal passages, the shorter leaves room for more.
ADDITION = 0.87  # What a wholly needed addition is worth beside a passage.
RIVAL = 0.1  # What a runner-up's additions lose, for each runner-up before it and for itself.
FAIRNESS = 0.5  # How fast a page's or a part's offers lose worth as it uses up its even share.
REST_OF_SECTION = 800  # The characters that may be spent to finish a section.
CLOSE = 0.85  # A passage this near the best may take the page past its tier...
ESSENTIAL = 0.6  # ...and so may an addition of this worth.
SURE_FLOOR = 0.5  # An offer of less worth is padding, if one place has most of the query...
FLOOR = 0.2  # ...and otherwise...
BUDGET_FLOOR = 0.35  # ...and when the caller named a budget.
