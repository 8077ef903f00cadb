#pragma once

#include "models/traces/recorder/recorder.h"
#include "ui/kit/view/view.h"

class QComboBox;

namespace scoreline::inline kit {
class StatePanel;
} // namespace scoreline::inline kit

namespace scoreline::views {

class StepTable;
class TraceChart;
class TraceInspector;

/// The Trace tab: records what clients do to some keys, replays it, and points at the race.
class TraceView : public View {
    Q_OBJECT

public:
    explicit TraceView(ViewContext& context);

    [[nodiscard]] bool isSettled() const override;
    void start() override { askToRecord({}); }
    void traceMember(const QByteArray& member) override;

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* makeToolbar();
    void askToRecord(const std::optional<QByteArray>& member);
    void startRecording(traces::RecordingOptions options);
    void startReplay(const std::shared_ptr<QFile>& file, const std::optional<QByteArray>& member);
    void saveAs(const std::function<Task<Done>(const QString&)>& write);
    void showReplay();
    void showSelection();
    void showAnswer();
    void showFindingAnswer();

    traces::Playback& m_playback;
    QPushButton* m_record;
    QPushButton* m_save;
    QPushButton* m_inAllViews;
    QComboBox* m_keys;
    QLineEdit* m_member;
    StatePanel* m_empty;
    QWidget* m_player;
    StepTable* m_table;
    QVBoxLayout* m_chartPlace;
    TraceChart* m_chart = nullptr;
    TraceInspector* m_inspector;
    QMetaObject::Connection m_countdown;
};

} // namespace scoreline::views
