#include "ui/views/limiter_test/test_form.h"

#include "models/base/values/bytes.h"
#include "models/base/values/time_parsing.h"
#include "models/keys/console/typed_program.h"
#include "ui/kit/widgets/controls.h"
#include "ui/kit/widgets/file_chooser.h"
#include "ui/kit/widgets/flow_layout.h"
#include "ui/kit/widgets/lua_editor.h"
#include "ui/views/limiter/rule_bar.h"

#include <QComboBox>
#include <QStackedWidget>

namespace scoreline::views {

using namespace limiters;

namespace {

constexpr int scriptLinesShown = 5;

} // namespace

TestForm::TestForm()
    : m_kind(new QComboBox), m_limit(numberField("testLimit", tr("Limit"))),
      m_window(numberField("testWindow", tr("Window"))), m_burst(numberField("testBurst", tr("Burst"))),
      m_algorithm(new QComboBox), m_start(button("startTest", tr("Run test"), "primary")),
      m_pages(new QStackedWidget), m_script(new LuaEditor),
      m_command(lineEdit("testCommand", tr("Command"),
                         "curl --fail --silent --header 'X-User: {{key}}' http://localhost:3000/")),
      m_key(lineEdit("testKey", tr("The start of the subjects' names"))),
      m_deniedStatus(numberField("deniedStatus", tr("Exit status for a denied request")))
{
    setNames(m_kind, "testKind", tr("What to test"));
    m_kind->addItems({tr("A Lua script"), tr("A program")});
    setNames(m_algorithm, "testAlgorithm", tr("Algorithm"));
    m_algorithm->addItem(tr("not a fixed window"));
    m_algorithm->addItems(mapped(allAlgorithms(), algorithmText));
    m_algorithm->setToolTip(
        tr("The kind that the limiter is meant to be. Only a fixed window may burst at a boundary."));
    m_limit->setText("5");
    m_window->setText("2s");
    m_window->setToolTip(
        tr("A test takes about three windows. A program's limiter must be set to this rule."));
    m_burst->setPlaceholderText(tr("burst"));
    m_burst->hide();
    m_pages->addWidget(makeScriptPage());
    m_pages->addWidget(makeProgramPage());
    m_pages->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    auto* rule = new QWidget;
    rule->setLayout(
        row({plainLabel(tr("Limit"), "muted"), m_limit, plainLabel(tr("per"), "muted"), m_window}, 6));
    auto* algorithm = new QWidget;
    algorithm->setLayout(row({plainLabel(tr("Kind"), "muted"), m_algorithm, m_burst}, 6));
    setLayout(column({new FlowLayout({m_start, m_kind, nullptr, rule, algorithm}), m_pages}, 6));

    connect(m_kind, &QComboBox::currentIndexChanged, this, [this](int page) {
        m_pages->setCurrentIndex(page);
        emit kindChanged();
    });
    connect(m_algorithm, &QComboBox::currentIndexChanged, this,
            [this](int index) { m_burst->setVisible(index > 0 && hasBurst(allAlgorithms().at(index - 1))); });
    connect(m_algorithm, &QComboBox::activated, this, [this] { m_isAlgorithmChosen = true; });
    connect(m_start, &QPushButton::clicked, this, &TestForm::submitted);
    for (const QLineEdit* field : {m_limit, m_window, m_burst, m_command, m_key, m_deniedStatus}) {
        connect(field, &QLineEdit::returnPressed, m_start, &QPushButton::click);
    }
}

QWidget* TestForm::makeScriptPage()
{
    setNames(m_script, "testScript", tr("The limiter's Lua script"));

    m_script->setPlaceholderText(
        tr("Paste a script. KEYS[1] is the subject, and ARGV has the limit, the window in "
           "milliseconds and a request id. Return 1 to allow the request, and 0 to deny it."));
    m_script->setFixedHeight(m_script->fontMetrics().lineSpacing() * scriptLinesShown + 16);
    QPushButton* open = button("openScript", tr("Open a file…"), "link");
    QPushButton* ours = button("useOurScript", tr("Use admit.lua"), "link");
    connect(open, &QPushButton::clicked, this, [this] {
        chooseFileToOpen(this, {tr("Open a limiter's script"), tr("Lua scripts (*.lua);;All files (*)")},
                         [this](const QString& path) {
                             const Result<QByteArray> source = readScriptFile(path);
                             source ? m_script->setPlainText(QString::fromUtf8(*source))
                                    : emit failed(source.error());
                         });
    });
    connect(ours, &QPushButton::clicked, this,
            [this] { m_script->setPlainText(QString::fromUtf8(admitScript().source())); });
    auto* page = new QWidget;
    page->setLayout(row({{m_script, 1}, column({open, ours, nullptr}, 2)}));
    return page;
}

QWidget* TestForm::makeProgramPage()
{
    m_command->setFont(themeFont(Font::Code));
    m_command->setToolTip(
        tr("It is run once for each request, without a shell. {{key}} and the environment variable "
           "SCORELINE_KEY give the subject."));
    m_key->setText("scoreline-test");
    m_deniedStatus->setText("1");
    m_deniedStatus->setToolTip(tr("curl --fail exits with 22."));
    connect(m_command, &QLineEdit::textChanged, this, [this](const QString& command) {
        if (!m_deniedStatus->isModified()) {
            m_deniedStatus->setText(command.trimmed().startsWith("curl ") ? "22" : "1");
        }
    });
    auto* page = new QWidget;
    page->setLayout(column({m_command,
                            row({plainLabel(tr("Subjects start with"), "muted"),
                                 {m_key, 1},
                                 plainLabel(tr("Status if denied"), "muted"),
                                 m_deniedStatus},
                                6),
                            nullptr},
                           6));
    return page;
}

void TestForm::suggest(Algorithm algorithm)
{
    if (!m_isAlgorithmChosen) {
        m_algorithm->setCurrentIndex(algorithm == Algorithm::SlidingLog ? 0
                                                                        : static_cast<int>(algorithm) + 1);
    }
}

bool TestForm::isForProgram() const
{
    return m_kind->currentIndex() == 1;
}

Result<TestedRule> TestForm::readRule() const
{
    const int chosen = m_algorithm->currentIndex();
    const std::optional<Algorithm> algorithm =
        chosen > 0 ? std::optional(allAlgorithms().at(chosen - 1)) : std::nullopt;
    std::optional<qint64> burst;
    if (!m_burst->isHidden() && !m_burst->text().trimmed().isEmpty()) {
        const Result<qint64> typed = parseWholeNumber(m_burst->text(), tr("The burst"));
        if (!typed) {
            return fail(typed.error());
        }
        burst = *typed;
    }
    return parseRule(m_limit->text(), m_window->text(), ScoreCodec()).and_then([&](const LimiterRule& rule) {
        return TestedRule::make(rule.limit, rule.window, burst, algorithm);
    });
}

Result<TestForm::Choice> TestForm::read() const
{
    const Result<TestedRule> rule = readRule();
    if (!rule) {
        return fail(rule.error());
    }
    Choice choice{*rule, unescapeBytes(m_key->text().trimmed().toUtf8())};
    if (isForProgram()) {
        return parseWholeNumber(m_deniedStatus->text(), tr("The status")).and_then([&](qint64 status) {
            choice.deniedStatus = status;
            return programOfLine(m_command->text()).map([&](const Program& program) {
                choice.program = program;
                return choice;
            });
        });
    }
    choice.script = m_script->toPlainText().toUtf8();
    if (choice.script.trimmed().isEmpty()) {
        return fail(ErrorKind::BadInput, tr("There is no script to test."), tr("Paste one, or open a file."));
    }
    return choice;
}

} // namespace scoreline::views
