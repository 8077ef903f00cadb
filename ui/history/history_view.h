#pragma once

#include "ui/view/key_view.h"

namespace scoreline {

class HistoryCharts;

/// The History tab: the open key's cardinality and memory over time.
class HistoryView : public KeyView {
    Q_OBJECT

public:
    explicit HistoryView(const ViewContext& context);

protected:
    void keyOpened() override { describe(); }
    void factsUpdated(const KeyFacts& /*before*/) override { describe(); }

private:
    void describe();

    HistoryCharts* m_charts;
    QLabel* m_zone;
};

} // namespace scoreline
