#include "models/training/labs/class_progress.h"
#include "models/training/labs/lab_course.h"
#include "tests/support/checks.h"
#include "tests/support/test_registry.h"

#include <QTemporaryDir>

namespace scoreline {

using namespace training;

class ClassProgressTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;

    void handIn(const QString& file, const QString& student, const LabStates& labs)
    {
        QVERIFY(exportProgress(m_folder->filePath(file), {.labStates = labs, .student = student}));
    }

    static LabState stoppedAt(qsizetype step, qint64 wrongTries)
    {
        LabState lab{.step = step,
                     .script = "secret",
                     .program = "secret",
                     .title = "Lab",
                     .steps = {{"One"}, {"Two"}, {"Three"}}};
        lab.steps[step].wrongTries = wrongTries;
        return lab;
    }

    void addLab(const QString& file, const QByteArray& name)
    {
        writeFile(m_folder->filePath(file), QByteArray("{'format': 2, 'title': 'T', 'prefix': 'a:b:', "
                                                       "'steps': [{'title': 'T', 'text': 'T'}], 'name': '" +
                                                       name + "'}")
                                                .replace('\'', '"'));
    }

private slots:
    void init() { m_folder.emplace(); }

    void showsWhoFinishedWhatAndWhereMostStopped()
    {
        handIn("1.json", "lin",
               {{"capstone", stoppedAt(1, 4)}, {"first-look", {.isFinished = true, .title = "First"}}});
        handIn("2.json", "Ada", {{"capstone", stoppedAt(1, 1)}});
        handIn("3.JSON", "Omar", {{"capstone", stoppedAt(0, 9)}});
        writeFile(m_folder->filePath("notes.json"), "{\"format\": 1}");
        QVERIFY(!contentOf(m_folder->filePath("1.json")).contains("secret"));

        const ClassProgress read = must(readClassFolder(m_folder->path()));
        QCOMPARE(mapped(read.students, &StudentProgress::name), (QStringList{"Ada", "lin", "Omar"}));
        QCOMPARE(mapped(read.labs, &ClassLab::id), (QStringList{"first-look", "capstone"}));
        QCOMPARE(read.students[1].placeIn("first-look"), "done");
        QCOMPARE(read.students[0].placeIn("first-look"), "");
        QCOMPARE(read.students[0].placeIn("capstone"), "step 2 of 3");
        QCOMPARE(read.summary(), "3 students. 2 stopped at step 2 of “Lab”.");
        QCOMPARE(mapped(read.hardSteps, &HardStep::wrongTries), (QList<qint64>{5, 9}));
        QCOMPARE(read.problems.size(), 1);
        VERIFY_CONTAINS(read.problems.first().cause, "not a student's progress");
    }

    void studentWhoWentBackStoppedAtTheFirstOpenStep()
    {
        LabState lab = stoppedAt(0, 0);
        lab.steps[0].isPassed = lab.steps[1].isPassed = true;
        handIn("a.json", "Ada", {{"x", lab}});
        QCOMPARE(must(readClassFolder(m_folder->path())).summary(),
                 "1 student. 1 stopped at step 3 of “Lab”.");
    }

    void readsFilesAsTheyAreHandedIn()
    {
        QVERIFY(QDir(m_folder->path()).mkdir("Lin_submission"));
        handIn("Lin_submission/progress.json", "Lin", {{"x", stoppedAt(0, 0)}});
        handIn("progress.json.txt", "Ada", {});
        addLab("lab.json", "mine");
        const ClassProgress read = must(readClassFolder(m_folder->path()));
        QCOMPARE(mapped(read.students, &StudentProgress::name), (QStringList{"Ada", "Lin"}));
        VERIFY_CONTAINS(read.problems.at(0).cause, "is a lab, not a student's progress");
        QVERIFY(read.csv().startsWith(QByteArray::fromHex("efbbbf") + "student,"));
        QVERIFY(read.csv().contains("Ada,Lab,not started,"));
    }

    void recordsFollowTheirStepsWhenALabIsEdited()
    {
        LabCourse course;
        Lab lab{.name = "mine", .steps = {{.title = "A"}, {.title = "B"}}};
        course.stateOf(lab).steps[1].isPassed = true;
        lab.steps.prepend({.title = "New"});
        QCOMPARE(mapped(course.stateOf(lab).steps, &StepRecord::isPassed), (QList<bool>{false, false, true}));
    }

    void twoFilesWithOneNameAreBothShown()
    {
        handIn("a.json", "Ada", {});
        handIn("b.json", "ada", {});
        QCOMPARE(mapped(must(readClassFolder(m_folder->path())).students, &StudentProgress::name),
                 (QStringList{"Ada (a.json)", "ada (b.json)"}));
    }

    void namesStayText()
    {
        LabState lab = stoppedAt(0, 0);
        lab.title = "@SUM(1)";
        lab.steps[0].title = "+1\n\x1b[2J";
        handIn("a.json", "=HYPERLINK(\"x\"),Zoë", {{"x", lab}});
        QCOMPARE(must(readClassFolder(m_folder->path())).csv().split('\n').at(1),
                 "\"'=HYPERLINK(\"\"x\"\"),Zoë\",'@SUM(1),no,1,'+1\\x0a\\x1b[2J,0,0,0");
        QVERIFY(!exportProgress(m_folder->filePath("b.json"), {.student = " "}));
    }

    void labsComeInTheOrderOfTheirFilesNumbers()
    {
        addLab("10-late.json", "late");
        addLab("2-early.json", "early");
        addLab("extra.json", "extra");
        addLab("same.json", "early");
        writeFile(m_folder->filePath("3-broken.json"), "{");
        const LabFolder folder = readLabFolder(m_folder->path());
        QCOMPARE(mapped(folder.labs, &Lab::name), (QStringList{"early", "late", "extra"}));
        QCOMPARE(folder.problems.size(), 2);
        VERIFY_CONTAINS(folder.problems.last().cause, "Another lab is called early");
        QCOMPARE(readLabFolder(m_folder->filePath("gone")).problems.size(), 1);
    }
};

SCORELINE_TEST(ClassProgressTest);

} // namespace scoreline

#include "class_progress_test.moc"
