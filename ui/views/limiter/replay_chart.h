#pragma once

#include "models/limiters/sliding_log/request_replay.h"

#include <QWidget>

namespace scoreline::views {

struct ReplayRow {
    QString title;
    limiters::RequestReplay replay;
    /// Shown in place of the requests, if it is not empty.
    QString placeholder;
    /// Marks where a fixed window resets.
    bool showsResets = false;
};

struct ReplayScene {
    ScoreCodec codec;
    /// The axis counts from here.
    double origin = 0;
    /// The window's length, in the codec's unit.
    double width = 1;
    qint64 limit = 1;
    QString caption;
    QList<ReplayRow> rows;
};

/// The same requests under several limiters: a lane for each, with its worst window marked.
class ReplayChart : public QWidget {
    Q_OBJECT

public:
    ReplayChart(const QString& name, const QString& accessibleName);

    void present(const ReplayScene& scene);
    /// Shows a message instead of the lanes.
    void showMessage(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    ReplayScene m_scene;
    QString m_text;
};

} // namespace scoreline::views
