from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ntscot import resolve_dates
from ntscot.domain.dates.patterns import EXPRESSION, expressions
from ntscot.domain.english.repair import repair
from ntscot.domain.english.sentences import sentence_spans

WEDNESDAY = "2025-03-12"
DAYS = st.dates(date(1950, 1, 1), date(2080, 1, 1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The quay reopened on Monday.", ["2025-03-10"]),
        ("The quay will reopen on Monday.", ["2025-03-17"]),
        ("The quay reopened Wednesday.", ["2025-03-12"]),
        ("Crews said on Monday that it would be closed on Friday.", ["2025-03-10", "2025-03-14"]),
        ("Work stopped last Wednesday and resumes next Monday.", ["2025-03-05", "2025-03-17"]),
        ("The cost of Sunday 's storm is unknown .", ["2025-03-09"]),
        ("Crews have voted to strike on Monday.", ["2025-03-17"]),
        ("Crews voted on Monday to strike on Friday.", ["2025-03-10", "2025-03-14"]),
        ("Crews called a strike for Monday.", ["2025-03-17"]),
        ("Crews gathered to protest on Monday.", ["2025-03-10"]),
        ("It shut last week, on Tuesday.", ["2025-03-04"]),
        ("It opened 50 years ago today.", ["1975-03-12"]),
        ("The port will cut its tolls on Monday.", ["2025-03-17"]),
        ("The port has closed its quay until Friday.", ["2025-03-14"]),
        ("A barge sank last night.", ["2025-03-11"]),
        ("A barge sank four days ago and was raised the next day.", ["2025-03-08", "2025-03-09"]),
        ("Tolls rose on Dec. 30.", ["2024-12-30"]),
        ("Tolls rose on Dec. 30 , 2019 .", ["2019-12-30"]),
        ("Tolls will rise on 2 January.", ["2026-01-02"]),
        ("In 2011, tolls rose on 9 June.", ["2011-06-09"]),
        ("The fair ran from 2 to 5 February.", ["2025-02-02", "2025-02-05"]),
        ("It shut from December 30 to January 2, 2020.", ["2019-12-30", "2020-01-02"]),
        ("TARN, March 10 (Wire) - The pit shut today.", ["2025-03-10", "2025-03-10"]),
        ("Signed 2024-02-29, filed 28/03/2024.", ["2024-02-29", "2024-03-28"]),
        ("Up to 12 may march 3 miles, the Sunday Times said.", []),
        ("Boats sail every Friday, and Rovers won 3-1.", []),
        ("In March 40% of tolls went unpaid.", []),
        ("The deed says 31 April 2020, or 03/04/2020.", []),
    ],
)
def test_resolves_against_the_publication_date(text, expected):
    assert [str(mention.date) for mention in resolve_dates(text, WEDNESDAY)] == expected


@given(DAYS, DAYS, st.sampled_from(["%d %B %Y", "%B %d, %Y", "%b. %d, %Y", "%Y-%m-%d"]))
def test_a_full_date_does_not_depend_on_publication(day, published, spelling):
    words = day.strftime(spelling).replace("May.", "May")
    (mention,) = resolve_dates(f"It opened on {words} at noon.", published)
    assert (mention.date, mention.text) == (day, words)


@given(DAYS, st.integers(0, 6))
def test_tense_decides_the_side_of_a_weekday(published, gap):
    past, future = published - timedelta(gap), published + timedelta(gap)
    assert resolve_dates(f"It opened on {past:%A}.", published)[0].date == past
    assert resolve_dates(f"It will open on {future:%A}.", published)[0].date == future


FRAGMENTS = (
    "May 29 February 0 31st 2020 last Friday ago days today the of to - , . \n / ſ İ on first In "
    "year that same day after later two a week from Christmas Day ( ) 's will 1/2/03 0000"
).split(" ")


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3)), st.dates())
def test_any_text_gives_spans_of_that_text(fragments, published):
    text = " ".join(fragments)
    assert all(text[m.start : m.end] == m.text for m in resolve_dates(text, published))


# Model-written. Each line is a text and its days, which are in the year of publication unless told.
HARD_CASES = {
    "2024-05-15": """
A court in Velmar jailed the former mayor Monday. | 05-13
The bridge, which will cost $4m to mend, collapsed on Sunday. | 05-12
The storm hit the coast late Saturday and is expected to weaken. | 05-11
Two hikers have been missing since Thursday. | 05-09
On Friday, the company that plans to build the dam filed for bankruptcy. | 05-10
Officials will examine the wreck, found on Monday near the reef. | 05-13
In a statement on Tuesday, the ministry said it would appeal. | 05-14
Police are questioning a man arrested on Saturday. | 05-11
The talks were due to start on Monday but were called off. | 05-13
Rebels shot down a helicopter Thursday, killing six. | 05-09
The firm said Tuesday it will cut 300 jobs. | 05-14
He agreed on Monday to step down. | 05-13
The governor declined to comment on Monday. | 05-13
Crews struggled to contain the fire on Sunday. | 05-12
Mourners gather outside the cathedral in Velmar on Tuesday. | 05-14
Parliament votes on the bill later on Wednesday. | 05-15
The jury will resume its work Wednesday afternoon. | 05-15
By Wednesday morning the fire had spread. | 05-15
The summit opens Friday. | 05-17
The two leaders are to meet on Monday. | 05-20
A verdict is expected Thursday. | 05-16
The funeral is on Saturday. | 05-18
Schools won't reopen until Monday. | 05-20
The minister, who resigned in disgrace, faces a hearing on Tuesday. | 05-21
Bidders have until Friday to submit offers. | 05-17
On Sunday, voters will choose a new president. | 05-19
The storm could reach the coast by Saturday. | 05-18
They 'll sign the deal on Friday . | 05-17
The pope is visiting the island on Saturday. | 05-18
The judge adjourned the trial until Monday. | 05-20
The launch was postponed to Friday. | 05-17
Unions called a general strike for Thursday. | 05-16
He was remanded in custody to appear in court on Friday. | 05-17
Drivers threatened to walk out on Monday. | 05-20
The senate scheduled a vote for Tuesday. | 05-21
The court gave the firm until Friday to respond. | 05-17
The envoy was expected to arrive on Thursday. | 05-16
She said the results would be announced Saturday. | 05-18
The crew, rescued on Sunday, will fly home on Friday. | 05-12 05-17
Talks broke down Monday and resume Thursday. | 05-13 05-16
The man who will stand trial on Friday was attacked on Monday. | 05-17 05-13
Organisers said on Tuesday that Saturday's race would go ahead. | 05-14 05-18
Investigators will study Monday's crash. | 05-13
Sunday's election will be the first in a decade. | 05-19
Sunday's election was the first in a decade. | 05-12
Polls show a tight race before Sunday's vote. | 05-19
Shops remain shut after Friday's riots. | 05-10
He has been ruled out of Saturday's final. | 05-18
No group has claimed Thursday 's bombing . | 05-09
Victims of Saturday's fire will be buried on Friday. | 05-11 05-17
Police had been warned before Sunday's attack. | 05-12
The plant closed last Wednesday. | 05-08
The plant closed on Monday last week. | 05-06
The plant will close on Thursday next week. | 05-23
The plant reopens next Wednesday. | 05-22
The plant reopens this Friday. | 05-17
It rained this past Sunday. | 05-12
The fair is held on the last Friday of the month. |
The fair opens this coming Monday. | 05-20
He was seen a week ago Monday. | 05-06
They met on the first Monday in March. | 03-04
The roof fell in last night. | 05-14
The roof fell in this morning. | 05-15
She left the day before yesterday. | 05-13
She returns the day after tomorrow. | 05-17
The mine flooded a week ago today. | 05-08
The war ended 50 years ago today. | 1974-05-15
Today's teenagers read less than their parents. |
They spent as if there were no tomorrow. |
Yesterday's ruling ends the case. | 05-14
The fire began a few days ago. |
The fire began about ten days ago. |
The fire began twenty-one days ago. | 04-24
It was the last night of the festival. |
He fell ill on April 3 and died the next day. | 04-03 04-04
She was freed on April 20. Three days later she flew home. | 04-20 04-23
The firm collapsed on Monday. The previous day, its chief had quit. | 05-13 05-12
He was sacked in 2019 and arrested two days later. |
The next day, the army moved in. |
He vanished on April 2 and was found the following Friday. | 04-02 04-05
On April 9 the bank failed. Later that day its chief resigned. | 04-09
Two days before the March 12 vote, the leader was shot. | 03-12 03-10
She arrived on April 9, having left Velmar two days earlier. | 04-09 04-07
The vote will be held on 3 March next year. | 2025-03-03
The treaty was signed last June 12. | 2023-06-12
He joined on June 1, 2010, and left on August 9 that year. | 2010-06-01 2010-08-09
The firm, founded in 1998, filed for bankruptcy on May 2. | 05-02
On March 3 and April 9, 2011, inspectors visited the site. | 2011-03-03 2011-04-09
The quake struck on Jan. 5 , 2009 , killing 30 . | 2009-01-05
He died on February 29. | 02-29
On May 3, 2000 people marched through Velmar. | 05-03
The siege began on 4 July of 2016. | 2016-07-04
Profit rose in the quarter ended Sept. 30. | 2023-09-30
The bonds are due Nov. 15. | 11-15
The deal closed on June 20 two years ago. | 2022-06-20
He was charged over the 2013 riots on April 30. | 04-30
The rally is on Saturday 1 June. | 06-01
It happened on Friday, Oct. 13. | 2023-10-13
The ship sailed on Tuesday (May 7). | 05-07
The ship sailed on Tuesday -LRB- 7 May -RRB- . | 05-07
The ship sailed on Monday the 6th. | 05-06
Posted Thu, 9 May 2024 10:15 GMT | 05-09
Orla May, 60, spoke first. |
Those under 18 may not vote. |
Troops march 20 km a day. |
In May 30 people were killed. |
By March 15,000 homes had been built. |
The sun set as they sat down to wed. |
April Tarn, 5, was last seen by June Reed. |
The 12 march organisers were fined. |
Output rose in June 3.5 percent. |
Of the 14, May was the youngest. |
The May 1968 protests shook France. |
He told the Sunday Times that he would stay. |
The Mail on Sunday printed the letter. |
USA Today reported the deal on Monday. | 05-13
She spoke on the Today programme. |
She told NBC's "Today" show she was fine. |
Black Friday sales were weak. |
The Bloody Sunday inquiry cost millions. |
Sheffield Wednesday sacked their coach on Monday. | 05-13
He hosted Saturday Night Live. |
He taught Sunday school for years. |
The April 6 Movement called for protests. |
Crowds crossed the 6 October Bridge. |
The Sept. 11 Commission was critical. |
He told Reuters Monday that he would stay. | 05-13
He arrived in New York Sunday. | 05-12
The council meets on the first Tuesday of every month. |
The clinic is open Monday to Friday. |
Each Friday they gather in the square. |
The holiday falls on May 9 every year. |
It was a quiet Sunday in the village. |
The market is usually busy on Saturday mornings. |
The poll ran May 3-7. | 05-03 05-07
The fair will run 10–12 June. | 06-10 06-12
The survey was taken April 28-May 2. | 04-28 05-02
Talks were held on March 4 and 5. | 03-04 03-05
The festival runs from May 10 to May 20. | 05-10 05-20
It was shut from Dec. 28 to Jan. 3, 2020. | 2019-12-28 2020-01-03
The strike will last from Friday to Monday. | 05-17 05-20
It rained from Friday through Sunday. | 05-10 05-12
The raid came on the night of 14/15 April. | 04-14 04-15
They met on 2, 3 and 4 April. | 04-02 04-03 04-04
The toll rose on May 3 to 12. | 05-03
Five died on May 3 and 12 were hurt. | 05-03
The siege lasted from March 3 to 9, 2015. | 2015-03-03 2015-03-09
VELMAR, May 13 (AP) — The mayor quit yesterday. | 05-13 05-12
VELMAR , May 14 -LRB- Xinhua -RRB- -- Talks ended today . | 05-14
Velmar, May 10 (IANS) The court sat on Friday. | 05-10
VELMAR, Ostria, May 12 - Rebels attacked on Saturday. | 05-12 05-11
VELMAR (Reuters) - Rebels attacked on Saturday. | 05-11
VELMAR, 14 May 2024 (IRIN) - Aid arrives tomorrow. | 05-14 05-15
On May 3 (Friday) - a holiday - shops shut. They reopened today. | 05-03 05-15
WELLINGTON, May 16 (Reuters) - A quake struck early on Thursday. | 05-16
TOKYO, May 16 (Reuters) - Shares fell today after Wednesday's data. | 05-16 05-15
The bank said on May 16 that it had been hacked. | 05-16
Case 12-05-2019-CR was dismissed. |
The court ruled 5-4 in case No. 10-12-14. |
Version 3.11.2019 fixes the flaw. |
Call 555-2020-01-15 for help. |
The team has a 10-2-1 record. |
They played 4-4-2 and won 3/1. |
Regulation 2016/679/EU applies. |
See https://example.org/2021/03/04/story for more. |
The vote was 12/10/3. |
It opened in early May and shut two weeks ago. |
Sales fell over the weekend. |
He was elected in May 2019. |
It will be ready in a few days. |
The letter was dated 31 April. |
The note was dated Feb. 29, 2023. |
The stamp read 2023-13-05. |
The stamp read 31/06/2022. |
The pass said Monday, June 31. |
It was signed on March 3rd, 2021. | 2021-03-03
It was signed on the twenty-first of March. | 03-21
It was signed on March the 3rd. | 03-03
It was signed on 14.02.2020. | 2020-02-14
It was signed on 12/25/19. | 2019-12-25
It was signed on 3-Mar-2021. | 2021-03-03
Logged at 2021-03-04T10:00:00Z by the crew. | 2021-03-04
It was signed on 03/04/2021. |
It was signed on Sept 9, '01. | 2001-09-09
It was signed on the first of May. | 05-01
It was signed on 2021/03/04. | 2021-03-04
the dam failed on march 3 , 2011 . | 2011-03-03
MPs are due to debate it Thursday after it cleared a panel Monday. | 05-16 05-13
The mayor, who is due in court on Friday, resigned on Monday. | 05-17 05-13
Flights resumed Tuesday and trains will follow on Saturday. | 05-14 05-18
A spokesman would not say Monday whether the plant will close. | 05-13
The company reports earnings on Friday. | 05-17
Rovers host United on Saturday. | 05-18
Rovers, beaten 3-0 on Sunday, travel to Velmar on Saturday. | 05-12 05-18
The court is hearing the case on Friday, a clerk said. | 05-17
She was to be released on Friday. | 05-17
The ceasefire, agreed on Sunday, takes hold on Friday. | 05-12 05-17
The minister said he is flying to Velmar on Saturday. | 05-18
It was not clear on Monday who will lead the party. | 05-13
Shares closed higher Tuesday ahead of Thursday's rate decision. | 05-14 05-16
Monday's ruling means the vote will go ahead. | 05-13
Friday's jobs report is expected to show slower hiring. | 05-17
Tickets for Saturday's concert sold out in minutes. | 05-18
The prime minister will respond to Monday's report. | 05-13
Analysts expect the bank to hold rates on Thursday. | 05-16
He must surrender his passport by Friday. | 05-17
The deadline is Friday. | 05-17
Voting ends at 8pm on Sunday. | 05-19
Police have charged a man over a stabbing on Saturday. | 05-11
A woman hurt in the blast on Friday has died. | 05-10
The workers, on strike since Monday, will vote on Sunday. | 05-13 05-19
MAYOR QUITS MONDAY AFTER AUDIT | 05-13
He told the Financial Times on Monday he would not resign. | 05-13
The accused will be sentenced next Monday. | 05-20
Last Friday, the board met in secret. | 05-10
Earlier today the court freed her. | 05-15
Russia Today was fined. |
The Monday Club expelled him. |
Cyber Monday deals drew crowds. |
The paper, Scotland on Sunday, apologised. |
The film "Friday the 13th" was remade. |
Bins are collected on Tuesdays and Fridays. |
Ferries run twice a week, on Monday and Thursday. |
The group meets every Monday and Wednesday. |
The prize is awarded annually on 10 December. |
The prize is awarded on December 10 each year. |
Prices may 10 years from now be lower. |
Some 20 May voters switched sides. |
The troops began their march 3 days ago. | 05-12
An august 12-member panel ruled. |
Jan Orvale, 31, and June Park, 28, were hurt. |
In March 2,500 workers were laid off. |
Last March 14 soldiers were killed. |
The index closed at 12.05.2 points. |
The bill, H.R. 12-25, passed 10-3. |
He scored 10/10 and she got 7/10. |
The 2019-20 season ended early. |
The 2019-2020-2021 seasons were poor. |
Docket 1:23-cv-04-12-2020 was sealed. |
It sank on 2 May. Reed was held the next day and freed two days after that. | 05-02 05-03 05-05
The court ruled on 6 May; a day earlier, the judge had been threatened. | 05-06 05-05
She disappeared on Friday and her body was found three days later. | 05-10 05-13
The vote is on June 9, with a runoff 14 days later. | 06-09 06-23
He landed on 1 May and left on the 4th. | 05-01 05-04
The talks ran from 30 April to 2 May. | 04-30 05-02
The talks ran from the 3rd to the 5th of May. | 05-03 05-05
The talks will run June 3 through 7. | 06-03 06-07
The talks run between June 28 and July 2, 2025. | 2025-06-28 2025-07-02
The poll was taken May 6-9 and has a margin of 3 points. | 05-06 05-09
The May 6-9 poll found support had slipped. | 05-06 05-09
The fair ran from Monday 6 to Friday 10 May. | 05-06 05-10
WASHINGTON, D.C., May 14, 2024 /PRNewswire/ -- Orvale today announced a merger. | 05-14
May 14 (Reuters) - Orvale said on Tuesday it would merge today. | 05-14
SÃO PAULO, May 13 (Reuters) - Police raided the bank today. | 05-13
UNITED NATIONS, May 13 (AFP) - The council meets tomorrow. | 05-13 05-14
VELMAR (AP) May 13 — Police raided the bank today. | 05-13
SEOUL, May 16 (Yonhap) -- A dam burst Thursday. | 05-16
VELMAR, March 2 (Reuters) - The pit shut on Friday. | 03-02 03-01
She was born on 29 February 2000. | 2000-02-29
She was born on 29 February 1900. |
The memo is dated September 31. |
The memo is dated 0 May 2020. |
The memo is dated May 32, 2020. |
The memo is dated 13/13/2020. |
It opened on 1st Sept. 2020. | 2020-09-01
It opened on SEPTEMBER 1, 2020. | 2020-09-01
It opened on May 5,2020. | 2020-05-05
It opened at 10:30 May 5. | 05-05
It opened on 5 May at 10:30. | 05-05
The raid killed 12 May 4. | 05-04
Last year, the river flooded on 3 June. | 2023-06-03
The company was founded in 2001 and went public on May 3 of that year. | 2001-05-03
He was elected in 2018 and will step down on June 30. | 06-30
In 2018 he was elected, and he will step down on June 30. | 06-30
He has been in jail since August 9. | 2023-08-09
The next election is on February 3. | 2025-02-03
The licence was revoked on November 20. | 2023-11-20
The licence will be revoked on April 1. | 2025-04-01
""",
    "2024-01-03": """
The mine caved in on December 30. | 2023-12-30
The inquiry, set up on Nov. 2, will report on Feb. 20. | 2023-11-02 02-20
The ban expires on December 31. | 12-31
Fighting broke out on New Year's Eve. | 2023-12-31
He was arrested on Christmas Day. | 2023-12-25
""",
    "2023-12-20": """
The trial was adjourned until January 15. | 2024-01-15
The January 14 election will be close. | 2024-01-14
The law was passed on January 14. | 01-14
Sentencing is set for March 4. | 2024-03-04
""",
    "2024-01-02": """
Markets reopened today after closing on Friday. | 01-02 2023-12-29
The strike, which began on 27 December, will end on 5 January. | 2023-12-27 01-05
OSLO, Dec 30 (Reuters) - The law takes effect on Jan. 1. | 2023-12-30 01-01
""",
}
HARD_ROWS = [
    (published, *line.split(" |"))
    for published, lines in HARD_CASES.items()
    for line in lines.strip().splitlines()
]


@pytest.mark.parametrize(("published", "text", "days"), HARD_ROWS)
def test_hard_cases(published, text, days):
    expected = {day if len(day) == 10 else f"{published[:4]}-{day}" for day in days.split()}
    assert {str(mention.date) for mention in resolve_dates(text, published)} == expected


def test_the_clues_miss_no_expression():
    for _, text, _ in HARD_ROWS:
        assert [m.span() for m in expressions(text)] == [
            m.span() for m in EXPRESSION.finditer(text)
        ]


@pytest.mark.parametrize(
    ("text", "last_day"),
    [
        ("Tarn will vote on Sunday. Reed led the polls on Sunday's ballot.", "2025-03-16"),
        ("The pit flooded on 9 June 2011. Years passed. Reed saw the 9 June flood.", "2011-06-09"),
        ("It was signed on 25/03/2024. It was filed on 03/04/2024.", "2024-04-03"),
        ("It shut on Dec.\xa030,\n2019.", "2019-12-30"),
    ],
)
def test_the_rest_of_the_text_settles_a_doubt(text, last_day):
    assert str(resolve_dates(text, WEDNESDAY)[-1].date) == last_day


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fifty years ago today, the pit shut.", "On 12 March 1975, the pit shut."),
        ("The pit shut last June 12.", "The pit shut on 12 June 2024."),
        ("The pit shut yesterday (March 11).", "The pit shut on 11 March 2025."),
        ("The pit shut on Christmas Day morning.", "The pit shut on Christmas Day morning."),
        ("The poll ran February 28-March 2.", "The poll ran February 28-March 2."),
        ("Reed spent Monday in jail.", "Reed spent 10 March 2025 in jail."),
        ("It shut on Monday. Reed quit that night.", "Reed quit on 10 March 2025."),
        (
            "Reed was held on Monday and freed the same day.",
            "Reed was held on 10 March 2025 and freed the same day.",
        ),
        (
            "Two days after Monday's flood, the pit shut.",
            "Two days after the 10 March 2025 flood, the pit shut.",
        ),
    ],
)
def test_a_sentence_reads_well_with_its_days_spelled_out(text, expected):
    day, span = date.fromisoformat(WEDNESDAY), sentence_spans(text)[-1]
    mentions = [mention for mention in resolve_dates(text, day) if mention.start >= span[0]]
    assert repair(text, span, mentions, day, day) == expected
