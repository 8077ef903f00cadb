#include "ui/views/trace/trace_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "ui/kit/view/playback_bar.h"
#include "ui/kit/widgets/file_chooser.h"
#include "ui/kit/widgets/flow_layout.h"
#include "ui/kit/widgets/progress_strip.h"
#include "ui/kit/widgets/state_panel.h"
#include "ui/views/trace/record_dialog.h"
#include "ui/views/trace/step_table.h"
#include "ui/views/trace/trace_chart.h"
#include "ui/views/trace/trace_inspector.h"

#include <QCheckBox>
#include <QComboBox>

namespace scoreline::views {

using namespace traces;

namespace {

constexpr qsizetype keysOffered = 200;
constexpr int tableRows = 5;
/// In a lower view than this, the picture needs the room.
constexpr int heightForAllRows = 560;
constexpr int fewTableRows = 3;

/// The busiest first.
QList<int> usedKeysOf(const Trace& trace)
{
    QList<int> keys;
    for (int key = 0; key < trace.keys.size(); ++key) {
        if (trace.keys[key].stepCount > 0) {
            keys.append(key);
        }
    }
    std::ranges::stable_sort(keys, {}, [&](int key) { return -trace.keys[key].stepCount; });
    return keys;
}

} // namespace

TraceView::TraceView(ViewContext& context)
    : View(context), m_playback(*context.source.playback),
      m_record(button("record", tr("Record %1…").arg(durationText(usualRecordingTime)), "primary")),
      m_save(button("saveRecording", tr("Save…"))),
      m_inAllViews(button("showRecording", tr("Show in all views"))), m_keys(new QComboBox),
      m_member(lineEdit("tracedMember", tr("Member"), tr("Follow a member"))), m_empty(new StatePanel),
      m_player(new QWidget), m_table(new StepTable(m_playback)), m_chartPlace(column({})),
      m_inspector(new TraceInspector(*this))
{
    auto* bar = new PlaybackBar(context.source);
    m_table->setVisibleRowCount(fewTableRows);
    m_player->setLayout(column({bar, {m_chartPlace, 1}, m_table}, 6));
    m_empty->setObjectName("noRecording");
    content().setSpacing(6);
    addItems(content(), {makeToolbar(), &notice(), new ProgressStrip(runner()), {m_empty, 1}, {m_player, 1}});
    setFocusProxy(m_member);

    connect(bar, &PlaybackBar::recordingWanted, this, &View::recordingWanted);
    connect(m_table, &RowTable::rowActivated, this, [this] { m_chart->zoomToStep(); });
    connect(&m_playback, &Playback::replayChanged, this, &TraceView::showReplay);
    connect(&m_playback, &Playback::selectionChanged, this, &TraceView::showSelection);
    connect(&m_playback, &Playback::occurrenceChanged, this, &TraceView::showAnswer);
    connect(&m_playback, &Playback::keyWanted, this, [this](const QByteArray& key) {
        if (isVisible() && key != this->context().key.name()) {
            emit keyWanted(key, traceName);
        }
    });
    connect(&m_playback, &Playback::failed, this,
            [this](const Error& error) { notice().showMessage(error); });
    connect(&context.key, &OpenKey::changed, this, &TraceView::showAnswer);
    connect(&runner(), &OperationRunner::runningChanged, this,
            [this](bool isRunning) { m_record->setEnabled(!isRunning); });
    showReplay();
}

QWidget* TraceView::makeToolbar()
{
    setNames(m_keys, "tracedKey", tr("Key"));
    m_keys->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_keys->setMinimumContentsLength(24);
    m_member->setClearButtonEnabled(true);
    m_member->setFixedWidth(170);
    m_save->setToolTip(tr("Save the recording as one file, which opens without a connection"));
    m_inAllViews->setToolTip(tr("Show the keys as they were at the playhead, in place of the live ones"));
    QPushButton* open = button("openRecording", tr("Open…"));
    open->setToolTip(tr("Open a saved recording"));
    QList<QWidget*> controls{m_record, m_keys, m_member};
    if (training::Shop* shop = context().source.shop()) {
        auto* races = new QCheckBox(tr("Races in the shop"));
        races->setObjectName("shopRaces");
        races->setToolTip(tr("Add a racy limiter and racy workers to the practice shop"));
        races->setChecked(shop->hasRaces());
        connect(races, &QCheckBox::toggled, this, [this, shop](bool isOn) {
            shop->setRaces(isOn);
            if (isOn) {
                emit keyWanted(training::shop::racyLimiter, traceName);
                notice().showMessage(Tone::Neutral, tr("The shop now has a racy limiter and racy workers."),
                                     tr("Record this key, or %1.").arg(training::shop::racyQueue));
            }
        });
        controls.append(races);
    }
    auto* toolbar = new QWidget;
    toolbar->setLayout(new FlowLayout(controls + QList<QWidget*>{nullptr, m_inAllViews, open, m_save}));
    m_record->setVisible(!context().source.followsPlayhead);
    open->setVisible(!context().source.isGuided);

    connect(m_record, &QPushButton::clicked, this, &TraceView::start);
    connect(m_save, &QPushButton::clicked, this, [this] {
        saveAs(
            [replay = m_playback.sharedReplay()](const QString& path) { return Replay::save(replay, path); });
    });
    connect(open, &QPushButton::clicked, this, &View::recordingFileWanted);
    connect(m_inAllViews, &QPushButton::clicked, this, [this] { emit recordingWanted(true); });
    connect(m_keys, &QComboBox::activated, this, [this] {
        const QVariant key = m_keys->currentData();
        m_playback.showKey(key.isValid() ? std::optional(key.toInt()) : std::nullopt);
    });
    connect(m_member, &QLineEdit::returnPressed, this, [this] {
        const QByteArray member = unescapeBytes(m_member->text().toUtf8());
        m_playback.select(m_playback.key(), member.isEmpty() ? std::nullopt : std::optional(member));
    });
    connect(m_member, &QLineEdit::textChanged, this, [this](const QString& text) {
        if (text.isEmpty() && m_playback.member()) {
            m_playback.select(m_playback.key());
        }
    });
    return toolbar;
}

bool TraceView::isSettled() const
{
    return View::isSettled() && m_playback.isSettled() && m_inspector->isSettled() &&
           (m_chart == nullptr || m_chart->isSettled());
}

void TraceView::showEvent(QShowEvent* /*event*/)
{
    m_inspector->setActive(true);
}

void TraceView::resizeEvent(QResizeEvent* /*event*/)
{
    m_table->setVisibleRowCount(parentWidget()->height() >= heightForAllRows ? tableRows : fewTableRows);
}

void TraceView::hideEvent(QHideEvent* /*event*/)
{
    m_inspector->setActive(false);
}

void TraceView::traceMember(const QByteArray& member)
{
    if (context().source.followsPlayhead) {
        m_playback.select(m_playback.replay()->trace().keyNamed(*context().key.name()), member);
    } else {
        askToRecord(member);
    }
}

void TraceView::askToRecord(const std::optional<QByteArray>& member)
{
    if (!context().source.followsPlayhead && !runner().isRunning()) {
        showRecordDialog(*this, member, [this](const RecordingOptions& options) { startRecording(options); });
    }
}

void TraceView::startRecording(RecordingOptions options)
{
    const QString headline = tr("Recording %1…").arg(options.choice.text());
    options.onStarted = [this, headline, length = options.length] {
        const auto showTimeLeft = [=, this] {
            const Duration left = std::chrono::ceil<std::chrono::seconds>(
                std::max(length - runner().progress().elapsed, Duration()));
            banner().showMessage(
                Tone::Warning, headline,
                tr("%1 left. Stop ends it sooner, and keeps what it has.").arg(durationText(left)));
        };
        showTimeLeft();
        m_countdown = connect(&runner(), &OperationRunner::advanced, this, showTimeLeft);
    };
    m_player->hide();
    m_empty->show();
    m_empty->showMessage(Tone::Neutral, tr("Recording…"), tr("Let the application do what you want to see."));
    notice().hide();
    m_playback.setPlaying(false);
    runner().start(
        tr("The recording"),
        [&](const ProgressControl& control) { return record(session(), options, control); },
        [this, member = options.member](const Result<std::shared_ptr<QFile>>& file) {
            disconnect(m_countdown);
            if (file) {
                // Queued, so that the runner has ended this operation.
                QMetaObject::invokeMethod(
                    this, [=, this] { startReplay(*file, member); }, Qt::QueuedConnection);
            } else {
                showReplay();
                notice().showMessage(Tone::Danger, tr("Nothing was recorded."), file.error().message());
            }
        });
    if (runner().isRunning()) {
        banner().showMessage(
            Tone::Warning,
            tr("Recording %1 for %2…").arg(options.choice.text(), durationText(options.length)),
            tr("Stop ends it sooner, and keeps what it has."));
    }
}

void TraceView::startReplay(const std::shared_ptr<QFile>& file, const std::optional<QByteArray>& member)
{
    banner().showMessage(Tone::Neutral, tr("Replaying the commands…"),
                         tr("MONITOR has ended. A private server now works out each command's effect."));
    runner().start(
        tr("The replay of the recording"),
        [&](const ProgressControl& control) { return Replay::open(file, control); },
        [=, this](const Result<std::shared_ptr<Replay>>& replay) {
            if (!replay) {
                showReplay();
                notice().showMessage(
                    Tone::Warning, tr("The recording was not replayed."), replay.error().message(),
                    {tr("Save it…"), [this, file] {
                         saveAs([file](const QString& path) { return saveRecording(file, path); });
                     }});
                return;
            }
            m_playback.setReplay(*replay);
            if (member) {
                m_playback.select(m_playback.key(), member);
            } else if (!(*replay)->findings().isEmpty()) {
                m_playback.showFinding(m_playback.firstFinding());
            }
            if (!isVisible()) {
                notice().showMessage(Tone::Neutral, tr("The trace is ready."), (*replay)->trace().summary());
            } else if ((*replay)->trace().commandCount > 0) {
                emit recordingMade();
            }
        });
}

void TraceView::saveAs(const std::function<Task<Done>(const QString&)>& write)
{
    const QString name = fileNameFor("recording", context().key.name().value_or("keys"), "trace");
    chooseFileToSave(
        this, {tr("Save the recording"), tr("Recordings (*.trace)"), name}, [=, this](const QString& path) {
            newWriteSlot().start(write(path), [=, this](const Result<Done>& saved) {
                saved ? notice().showMessage(Tone::Good, tr("Saved as %1.").arg(displayText(path.toUtf8())),
                                             tr("Only you can read the file. It has the names and contents "
                                                "of the recorded keys, so take care whom you send it to."))
                      : notice().showMessage(saved.error());
            });
        });
}

void TraceView::showReplay()
{
    delete std::exchange(m_chart, nullptr);
    const Replay* replay = m_playback.replay();
    if (replay != nullptr) {
        m_chart = new TraceChart(m_playback);
        m_chart->setMinimumHeight(160);
        m_chartPlace->addWidget(m_chart);
    } else {
        m_empty->showMessage(
            Tone::Neutral, tr("Nothing is recorded yet"),
            tr("A trace shows each client's commands side by side. You can step through them, and "
               "see the keys as they were at any moment."));
    }
    setTimeline(m_chart);
    m_empty->setVisible(replay == nullptr);
    for (QWidget* part : std::initializer_list<QWidget*>{m_player, m_save, m_member}) {
        part->setVisible(replay != nullptr);
    }
    const QList<int> used = replay != nullptr ? usedKeysOf(replay->trace()) : QList<int>();
    m_keys->clear();
    m_keys->addItem(countText(used.size(), tr("%1 key"), tr("All %1 keys")));
    for (const int key : used.mid(0, keysOffered)) {
        m_keys->addItem(previewText(replay->trace().keys[key].name, 80), key);
    }
    m_keys->setVisible(used.size() > 1);
    m_inAllViews->setVisible(replay != nullptr && !context().source.followsPlayhead &&
                             !context().source.isGuided);
    showSelection();
}

void TraceView::showSelection()
{
    const std::optional<int> key = m_playback.key();
    if (key && m_keys->findData(*key) < 0) {
        m_keys->addItem(previewText(m_playback.replay()->trace().keys[*key].name, 80), *key);
    }
    m_keys->setCurrentIndex(key ? m_keys->findData(*key) : 0);
    m_member->setText(displayText(m_playback.member().value_or(QByteArray())));
    showAnswer();
}

void TraceView::showAnswer()
{
    const Replay* replay = m_playback.replay();
    if (runner().isRunning()) {
        return;
    }
    if (replay == nullptr) {
        banner().showMessage(Tone::Neutral, tr("Who does what to this key, and in which order?"),
                             tr("Record its commands for a while, and the races among them are named."));
        return;
    }
    const Trace& trace = replay->trace();
    const std::optional<QByteArray>& open = context().key.name();
    const QString gap =
        trace.isComplete() || trace.footer.ending == Ending::Stopped ? QString() : trace.notes().value(0);
    if (m_playback.member()) {
        const std::optional<MemberLife>& life = m_playback.life();
        banner().showMessage(Tone::Neutral, life ? life->headline() : tr("Searching…"),
                             (life ? life->detail() + u' ' + gap : gap).trimmed(),
                             {tr("Show all commands"), [this] { m_playback.select(m_playback.key()); }});
    } else if (open && !context().source.followsPlayhead && !trace.header.choice.follows(*open) &&
               !context().key.facts().value_or(KeyFacts()).queue) {
        banner().showMessage(Tone::Neutral, tr("The last recording is not of this key."), trace.summary());
    } else if (!replay->findings().isEmpty()) {
        showFindingAnswer();
    } else {
        banner().showMessage(gap.isEmpty() ? Tone::Neutral : Tone::Warning,
                             trace.commandCount > 0 ? noFindingText(trace) : trace.summary(),
                             ((trace.commandCount > 0 ? trace.summary() : QString()) + u' ' + gap).trimmed());
    }
}

void TraceView::showFindingAnswer()
{
    const Replay& replay = *m_playback.replay();
    const bool isShown = m_playback.finding() != nullptr;
    const TraceFinding& finding =
        isShown ? *m_playback.finding() : replay.findings()[m_playback.firstFinding()];
    qint64 count = 0;
    qint64 keys = 0;
    for (const TraceFinding& each : replay.findings()) {
        count += each.fault == finding.fault ? each.count : 0;
        keys += each.fault == finding.fault ? 1 : 0;
    }
    QString detail = frequencyText(replay.trace(), count);
    if (keys > 1) {
        detail += u' ' + tr("It affects %1 keys.").arg(countText(keys));
    } else if (m_playback.key().value_or(finding.key) != finding.key) {
        detail += u' ' + tr("It affects %1.").arg(previewText(replay.trace().keys[finding.key].name, 60));
    }
    const Action next{isShown && count > 1 ? tr("Next occurrence") : tr("Show it"),
                      [this] { m_playback.showNextOccurrence(); }};
    banner().showMessage(Tone::Warning,
                         finding.headline(replay.trace(), isShown ? *m_playback.occurrence()
                                                                  : finding.occurrences[finding.clearest()]),
                         detail, next);
}

} // namespace scoreline::views
