#pragma once

#include "models/limiters/request_replay.h"

#include <QWidget>

namespace scoreline::views {

struct ReplayRow {
    QString title;
    limiters::RequestReplay replay;
    /// Shown in place of the requests, if it is not empty.
    QString absence;
    /// Marks where a fixed window starts again.
    bool showsResets = false;
};

struct ReplayScene {
    ScoreCodec codec;
    /// The axis counts from here.
    double origin = 0;
    /// Of the window, in the codec's unit.
    double width = 1;
    qint64 limit = 1;
    QString caption;
    QList<ReplayRow> rows;
};

/// The same requests under several limiters: a lane for each, with its worst window marked.
class ReplayPicture : public QWidget {
    Q_OBJECT

public:
    ReplayPicture(const QString& name, const QString& accessibleName);

    void present(const ReplayScene& scene);
    /// A sentence in place of the lanes.
    void say(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    ReplayScene m_scene;
    QString m_text;
};

} // namespace scoreline::views
