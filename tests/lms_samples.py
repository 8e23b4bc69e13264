"""Each LMS's export, and ways to read what a run gave. Every person here is made up."""

import csv
import io
import zipfile

from helpers import WRONG_DENSE, worked, zip_of

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (55),HW 10 (56),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,12.50,10.00,(read only)
"One, Student",1001,007,sone,A,,3.00,
"O'Twö, Student",1002,008,stwo,A,,,
"Three, Student",1003,009,sthree,A,,,
"Excused, Student",1004,010,sfour,A,EX,,
"Absent, Student",1005,011,sfive,A,9.00,,
"Broken, Student",1006,012,ssix,A,4.00,,
"Seven, Student",7,013,sseven,A,,,
"Student, Test",1099,,,A,,,
"""


MOODLE = """Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments
Participant 501,Student One,one@example.org,Submitted for grading - 2 hours late,,,20.00,Yes,"Tuesday, 3 February 2026, 2:05 PM",-,See me
Participant 502,Student O'Twö,two@example.org,Draft (not submitted),,,20.00,Yes,-,-,
Participant 503,Student Three,three@example.org,Submitted for grading,Team 7,,20.00,Yes,-,-,
Participant 504,Student Four,four@example.org,Submitted for grading,Team 7,,20.00,Yes,-,-,
Participant 38,Student Five,five@example.org,No submission,,5.00,20.00,Yes,-,-,Keep this
"""


BLACKBOARD = """Last Name\tFirst Name\tUsername\tStudent ID\tHW_1 [Total Pts: 10 Score] |123\tTotal [Total Pts: up to 30 Score] |9
One\tStudent\tsone\t1\tNeeds Grading\t
Two\tStudent\ts_two2\t2\t\t
Other\tStudent\ttwo2\t3\t\t
Zeros\tStudent\t42\t4\t\t
"""


BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,HW 1 Points Grade <Numeric MaxPoints:50 Weight:5>,End-of-Line Indicator
#001,#sone,One,Student,,#
#002,#s_two2,O'Twö,Student,,#
#003,#same1,Same,Student,,#
#004,#same2,Same,Student,,#
#005,#student,Five,Another,,#
"""


def canvas_export(**grades):
    rows = (
        f"{name.title()},{n},A,{grades.get(name, '')}\n"
        for n, name in enumerate(["ann", "bob", "cat"], 1)
    )
    return "Student,ID,Section,HW 1 (55)\nPoints Possible,,,10\n" + "".join(rows)


def uploaded(tmp_path):
    return list(csv.reader(io.StringIO((tmp_path / "out/upload/gradebook.csv").read_text("utf-8"))))


def returned(tmp_path):
    return zipfile.ZipFile(tmp_path / "out/upload/feedback.zip")


def listed(outcome, kind):
    return [item.who for item in items(outcome, kind)]


def details(outcome, kind):
    return [item.detail for item in items(outcome, kind)]


def items(outcome, kind):
    sections = outcome.actions + outcome.information
    return [item for section in sections if section.kind == kind for item in section.items]


def to_do(outcome):
    return [section.kind for section in outcome.actions]


def sent(tmp_path):
    """A Canvas upload's grades, by id."""
    return {row[1]: row[3] for row in uploaded(tmp_path)[1:]}


def wrong():
    return worked(dense=WRONG_DENSE)


def canvas_files():
    return {
        "onestudent_1001_90001_hw1.ipynb": worked(),
        "onestudent_1001_90002_data_2_clean.csv": b"1,2",
        "otwöstudent_LATE_1002_90003_hw1-2.ipynb": wrong(),
        "threestudent_1003_90004_hw1.zip": zip_of({"hw1.ipynb": worked()}),
        "excusedstudent_1004_90005_hw1.ipynb": worked(),
        "brokenstudent_1006_text.html": b"<p>sorry</p>",
        "stranger_2000_90006_hw1.ipynb": worked(),
    }
