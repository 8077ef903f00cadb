#include "ui/views/limiter/traffic_form.h"

#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "ui/kit/widgets/controls.h"
#include "ui/views/limiter/rule_bar.h"

#include <QComboBox>
#include <QGridLayout>

#include <cmath>

namespace scoreline::views {

using namespace limiters;

namespace {

/// Beyond the last field.
constexpr int buttonColumn = 8;

Result<qint64> numberIn(const QLineEdit& field, const QString& what)
{
    return parseWholeNumber(field.text().isEmpty() ? field.placeholderText() : field.text(), what);
}

} // namespace

Result<std::optional<Span>> optionalSpan(const QLineEdit& field)
{
    if (field.text().trimmed().isEmpty()) {
        return std::optional<Span>();
    }
    return parseSpan(field.text()).map([](const Span& span) { return std::optional(span); });
}

QString typedLength(double length, ScoreCodec codec)
{
    return spanText(codec.isTime() ? Span(Duration(std::llround(length * 1000))) : Span(RawScore{length}));
}

TrafficForm::TrafficForm(TrafficClock clock, TrafficShape shape, QPushButton* start)
    : m_start(start), m_clock(clock), m_grid(new QGridLayout(this)), m_shape(new QComboBox),
      m_requests(numberField("trafficRequests", tr("Requests"))),
      m_length(numberField("trafficLength", tr("Duration"))),
      m_connections(numberField("trafficConnections", tr("Connections"))),
      m_seed(numberField("trafficSeed", tr("Seed")))
{
    setNames(m_shape, "trafficShape", tr("Shape"));
    for (const TrafficShape choice : allTrafficShapes()) {
        m_shape->addItem(trafficShapeTitle(choice));
        m_shape->setItemData(m_shape->count() - 1, trafficShapeDescription(choice), Qt::ToolTipRole);
    }
    m_shape->setCurrentIndex(static_cast<int>(allTrafficShapes().indexOf(shape)));
    m_connections->setPlaceholderText(QString::number(TrafficOptions().connections));
    m_seed->setPlaceholderText(QString::number(TrafficOptions().seed));

    m_grid->setContentsMargins(0, 0, 0, 0);
    m_grid->setHorizontalSpacing(6);
    m_grid->setVerticalSpacing(1);
    addField(tr("Shape"), m_shape);
    addField(tr("Requests"), m_requests);
    addField(tr("Duration"), m_length);
    addField(tr("Clients"), m_connections);
    addField(tr("Seed"), m_seed);
    m_shape->setToolTip(tr("How the requests are spread over time."));
    m_length->setToolTip(tr("How long the traffic lasts."));
    m_seed->setToolTip(tr("The same seed gives the same traffic."));
    m_connections->setToolTip(tr("Each client uses its own connection."));
    m_grid->addWidget(start, 1, buttonColumn, Qt::AlignLeft);
    m_grid->setColumnStretch(buttonColumn, 1);

    connect(start, &QPushButton::clicked, this, &TrafficForm::submitted);
    connect(m_shape, &QComboBox::currentIndexChanged, this, &TrafficForm::showDefaults);
}

void TrafficForm::addField(const QString& label, QWidget* field)
{
    QLabel* caption = plainLabel(label, "muted");
    caption->setFont(themeFont(Font::Small));
    m_grid->addWidget(caption, 0, m_fieldCount);
    m_grid->addWidget(field, 1, m_fieldCount);
    ++m_fieldCount;
    if (const auto* edit = qobject_cast<QLineEdit*>(field)) {
        connect(edit, &QLineEdit::textEdited, this, &TrafficForm::edited);
        connect(edit, &QLineEdit::returnPressed, this, &TrafficForm::submitted);
    }
}

void TrafficForm::setRule(const std::optional<LimiterRule>& rule)
{
    m_rule = rule;
    showDefaults();
}

Result<TrafficPlan> TrafficForm::plan() const
{
    if (!m_rule) {
        return fail(ErrorKind::BadInput, tr("The limit and the window are not known yet."),
                    tr("Enter them above the chart."));
    }
    const Result<qint64> requests = numberIn(*m_requests, tr("The number of requests"));
    const Result<qint64> connections = numberIn(*m_connections, tr("The number of clients"));
    const Result<qint64> seed = numberIn(*m_seed, tr("The seed"));
    for (const Result<qint64>& number : {requests, connections, seed}) {
        if (!number) {
            return fail(number.error());
        }
    }
    return optionalSpan(*m_length).and_then([&](const std::optional<Span>& length) {
        return TrafficPlan::make({shape(), *requests, length, *connections, *seed}, *m_rule, m_clock);
    });
}

TrafficShape TrafficForm::shape() const
{
    return allTrafficShapes().at(m_shape->currentIndex());
}

void TrafficForm::showDefaults()
{
    const std::optional<TrafficPlan> usual =
        m_rule ? valueOf(TrafficPlan::make({.shape = shape()}, *m_rule, m_clock)) : std::nullopt;
    m_requests->setPlaceholderText(QString::number(usual ? usual->requests.size() : 1));
    m_length->setPlaceholderText(usual ? typedLength(usual->length, usual->codec) : QString());
    emit edited();
}

} // namespace scoreline::views
