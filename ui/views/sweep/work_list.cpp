#include "ui/views/sweep/work_list.h"

namespace scoreline::views {

WorkList::WorkList()
{
    setLayout(column({}));
    hide();
}

void WorkList::start(RetentionWork* work)
{
    m_works.append(work);
    layout()->addWidget(work);
    work->show();
    show();
    connect(work, &RetentionWork::advanced, this, &WorkList::advanced);
    connect(work, &RetentionWork::runEnded, this, [this, work](const RunResult& result) {
        const bool losesFocus = work->isOver() && work->isAncestorOf(window()->focusWidget());
        if (work->isOver()) {
            m_works.removeOne(work);
            work->hide();
            work->deleteLater();
            setHidden(m_works.isEmpty());
        }
        emit runEnded(*work, result);
        if (losesFocus) {
            emit focusLeft();
        }
    });
    work->start();
}

void WorkList::stopAll()
{
    for (RetentionWork* work : std::as_const(m_works)) {
        work->stop();
    }
}

const RetentionWork* WorkList::workOn(const QByteArray& index) const
{
    const auto found =
        std::ranges::find_if(m_works, [&](const RetentionWork* work) { return work->writesTo(index); });
    return found != m_works.end() ? *found : nullptr;
}

QString WorkList::stateText() const
{
    return mapped(m_works, &RetentionWork::stateText).join(u' ');
}

} // namespace scoreline::views
