#include "ui/panels/console/console_panel.h"

#include "models/keys/console/range_preview.h"
#include "ui/panels/console/command_input.h"
#include "ui/panels/console/transcript.h"

#include <QTextBlock>

namespace scoreline::panels {
namespace {

constexpr int signalDelayMs = 50;
constexpr int widestPrompt = 280;

} // namespace

ConsolePanel::ConsolePanel(Session& session, const KeyCatalog& catalog, ScopeGuard guard)
    : m_console(session, guard), m_transcript(new Transcript), m_question(new Banner(Banner::Kind::Answer)),
      m_problem(new Banner(Banner::Kind::Notice)), m_choices(plainLabel({}, "muted")),
      m_prompt(plainLabel({}, "muted")), m_input(new CommandInput(m_console)), m_activity(plainLabel({})),
      m_confirm(button("consoleConfirm", tr("Send"))), m_decline(button("consoleDecline", tr("Cancel"))),
      m_stop(button("consoleStop", tr("Stop"))), m_step(button("consoleStep", tr("Step"))),
      m_controls(new QWidget)
{
    m_console.assistant().offerKeysOf(catalog);
    m_question->setObjectName("consoleQuestion");
    m_question->layout()->addWidget(m_confirm);
    m_question->layout()->addWidget(m_decline);
    m_problem->setObjectName("consoleProblem");
    m_activity->setObjectName("consoleActivity");
    m_prompt->setObjectName("consolePrompt");
    m_prompt->setFont(themeFont(Font::Code));
    m_choices->setObjectName("consoleChoices");
    m_choices->setFont(themeFont(Font::Code));
    m_choices->setMinimumWidth(1);
    m_choices->setIndent(4);
    m_choices->hide();
    m_stop->setToolTip(tr("Esc"));
    m_step->setToolTip(tr("Run only the first command, and open its key (Ctrl+Enter). Enter runs them all"));
    m_step->hide();
    QPushButton* clear = button("consoleClear", tr("Clear"), "quiet");
    m_controls->setLayout(row({clear}));

    QHBoxLayout* entry = row({m_prompt, {m_input, 1}, m_activity, m_stop, m_step});
    entry->setContentsMargins(4, 0, 0, 0);
    setLayout(column({{m_transcript, 1}, m_question, m_problem, m_choices, entry}, 4, {2, 0, 2, 6}));
    setFocusProxy(m_input);

    connectConsole();
    connect(m_input, &CommandInput::entered, this, &ConsolePanel::submit);
    connect(m_input, &CommandInput::stepWanted, this, &ConsolePanel::step);
    connect(m_step, &QPushButton::clicked, this, &ConsolePanel::step);
    connect(m_input, &CommandInput::textChanged, this, &ConsolePanel::followInput);
    connect(m_input, &CommandInput::choicesChanged, this, [this](const QString& text) {
        m_choices->setText(text);
        m_choices->setVisible(!text.isEmpty());
    });
    for (const QPushButton* control : {m_confirm, m_decline, m_stop, m_step, clear}) {
        connect(control, &QPushButton::clicked, this, [this] { m_input->setFocus(); });
    }
    connect(m_confirm, &QPushButton::clicked, &m_console, &Console::confirm);
    connect(m_decline, &QPushButton::clicked, &m_console, &Console::stop);
    connect(m_stop, &QPushButton::clicked, &m_console, &Console::stop);
    connect(clear, &QPushButton::clicked, m_transcript, &Transcript::clear);
    showState();
}

ConsolePanel::~ConsolePanel()
{
    // The input refers to the console, so it must be deleted first.
    delete m_input;
}

void ConsolePanel::connectConsole()
{
    m_signalTimer.setSingleShot(true);
    m_signalTimer.callOnTimeout(this, &ConsolePanel::wrote);
    connect(&m_console, &Console::wrote, this, [this] {
        if (!m_signalTimer.isActive()) {
            m_signalTimer.start(signalDelayMs);
        }
    });
    connect(&m_console, &Console::printed, m_transcript, &Transcript::add);
    connect(&m_console, &Console::clearWanted, m_transcript, &Transcript::clear);
    connect(&m_console, &Console::reviewWanted, m_input, &CommandInput::setLine);
    connect(&m_console, &Console::changed, this, &ConsolePanel::showState);
    connect(&m_console, &Console::answered, this, [this](const Command& command, const Reply& reply) {
        if ((m_isRunningPaste || m_followsEveryKey) && command.name().startsWith('Z') && !reply.isError()) {
            m_usedKey = command.routingKey();
        }
    });
    connect(&m_console, &Console::finished, this, [this] {
        if (const std::optional<QByteArray> key = std::exchange(m_usedKey, std::nullopt)) {
            emit keyWanted(*key);
        }
    });
}

void ConsolePanel::setInput(const QString& lines)
{
    m_input->setLine(lines);
}

void ConsolePanel::print(Console::LineKind lineKind, const QString& text)
{
    m_transcript->add(lineKind, text);
}

QSize ConsolePanel::sizeHint() const
{
    return {600, std::clamp(window()->height() * 23 / 100, 110, 250)};
}

void ConsolePanel::submit()
{
    m_transcript->scrollToEnd();
    m_isRunningPaste = m_step->isVisible() || m_input->toPlainText().contains("redis-cli");
    if (const Result<Done> taken = m_console.submit(m_input->toPlainText())) {
        m_input->clear();
    } else {
        m_problem->showMessage(taken.error());
    }
}

void ConsolePanel::step()
{
    m_transcript->scrollToEnd();
    m_isRunningPaste = true;
    if (const Result<QString> rest = m_console.step(m_input->toPlainText())) {
        m_input->setPlainText(*rest);
        m_step->setVisible(!rest->isEmpty());
    } else {
        m_problem->showMessage(rest.error());
    }
}

void ConsolePanel::followInput()
{
    m_problem->hide();
    m_step->setVisible(m_input->blockCount() > 1);
    emit rangeTyped(typedRangeIn(m_input->document()->firstBlock().text()));
}

void ConsolePanel::showState()
{
    const Console::State state = m_console.state();
    m_prompt->setText(m_prompt->fontMetrics().elidedText(m_console.prompt(), Qt::ElideLeft, widestPrompt));
    const bool waits = state == Console::State::Waiting || state == Console::State::Listening;
    m_activity->setText(waits ? m_console.activity() : QString());
    m_activity->setVisible(waits);
    m_stop->setVisible(waits);
    if (state == Console::State::Ready) {
        m_problem->hide();
    }
    if (state != Console::State::Asking) {
        m_question->hide();
        return;
    }
    const Confirmation& question = m_console.question();
    const Tone tone = question.isDestructive ? Tone::Danger : Tone::Warning;
    m_question->showMessage(tone, question.headline, question.detail);
}

} // namespace scoreline::panels
