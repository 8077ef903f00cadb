#include "ui/shell/palette/palette.h"

#include "ui/kit/widgets/controls.h"

#include <QApplication>
#include <QKeyEvent>
#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>

namespace scoreline::shell {
namespace {

constexpr int rowHeight = 32;
constexpr int visibleRows = 11;
constexpr int cardWidth = 680;
constexpr int cardTop = 56;

class EntryDelegate : public QStyledItemDelegate {
public:
    EntryDelegate(QObject* parent, const QList<PaletteEntry>& entries)
        : QStyledItemDelegate(parent), m_entries(entries)
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const PaletteEntry entry = m_entries.value(index.row());
        const bool isCurrent = option.state.testFlag(QStyle::State_Selected);
        if (isCurrent || option.state.testFlag(QStyle::State_MouseOver)) {
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(isCurrent ? QPen(themeColour(Colour::Accent)) : QPen(Qt::NoPen));
            painter->setBrush(themeColour(isCurrent ? Colour::Selection : Colour::Hover));
            painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 1.5, -0.5, -1.5), 6, 6);
        }
        QRect free = option.rect.adjusted(10, 0, -10, 0);
        painter->setFont(themeFont(Font::Small));
        painter->setPen(themeColour(Colour::Muted));
        painter->drawText(free, Qt::AlignRight | Qt::AlignVCenter, entry.shortcut);
        free.setRight(free.right() - painter->fontMetrics().horizontalAdvance(entry.shortcut) - 10);
        painter->setFont(themeFont(Font::Body));
        for (const auto& [text, colour] :
             {std::pair(entry.label, Colour::Text), {entry.hint, Colour::Muted}}) {
            const QString shown = painter->fontMetrics().elidedText(
                text, colour == Colour::Text ? Qt::ElideMiddle : Qt::ElideRight, free.width());
            painter->setPen(themeColour(colour));
            painter->drawText(free, Qt::AlignVCenter, shown);
            free.setLeft(free.left() + painter->fontMetrics().horizontalAdvance(shown) + 12);
        }
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/,
                                 const QModelIndex& /*index*/) const override
    {
        return {0, rowHeight};
    }

private:
    const QList<PaletteEntry>& m_entries;
};

} // namespace

Palette::Palette(QWidget* parent, PaletteSources sources)
    : QWidget(parent), m_sources(std::move(sources)), m_formerFocus(QApplication::focusWidget()),
      m_card(surface("card")),
      m_input(lineEdit("paletteInput", tr("Key or command"),
                       tr("Type a key, a command, or a key and a view (orders reconcile)"))),
      m_list(new QListWidget), m_note(plainLabel({}, "muted"))
{
    setNames(this, "palette", tr("Keys and commands"));
    m_card->setParent(this);
    m_card->setAttribute(Qt::WA_NoMousePropagation);
    m_input->setMaxLength(2048);
    setNames(m_list, "paletteList", tr("Matches"));
    m_list->setItemDelegate(new EntryDelegate(m_list, m_matches));
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setUniformItemSizes(true);
    m_list->viewport()->setAttribute(Qt::WA_Hover);
    m_note->setContentsMargins(10, 4, 10, 4);
    m_card->setLayout(column({m_input, m_list, m_note}, -1, {8, 8, 8, 8}));

    connect(m_input, &QLineEdit::textChanged, this, [this] { showMatches(); });
    connect(m_list, &QListWidget::clicked, this, [this](const QModelIndex& index) { run(index.row()); });
    // The focus stays in the field, so the field announces the selected row to screen readers.
    connect(m_list, &QListWidget::currentTextChanged, m_input, &QWidget::setAccessibleDescription);
    if (m_sources.catalog != nullptr && m_sources.catalog->isLoading()) {
        connect(m_sources.catalog, &KeyCatalog::keysChanged, this, [this] {
            // Skip once the user has selected a row, which must not change just before Enter is pressed.
            if (m_list->currentRow() < 0 ||
                (m_list->currentRow() == 0 && !m_matches.first().runsImmediately)) {
                showMatches();
            }
        });
    }
    parent->installEventFilter(this);
    m_input->installEventFilter(this);
    showMatches();
    show();
    m_input->setFocus();
}

void Palette::dismiss()
{
    if (isHidden()) {
        return;
    }
    m_input->removeEventFilter(this);
    if (m_input->hasFocus() && m_formerFocus) {
        m_formerFocus->setFocus();
    }
    hide();
    m_sources = {};
    deleteLater();
}

bool Palette::eventFilter(QObject* watched, QEvent* event)
{
    if (watched != m_input) {
        if (event->type() == QEvent::Resize) {
            place();
        }
    } else if (const auto* key = dynamic_cast<QKeyEvent*>(event)) {
        return key->type() == QEvent::KeyPress && handleKey(*key);
    } else if (event->type() == QEvent::FocusOut && window()->focusWidget() != m_input) {
        dismiss();
    }
    return false;
}

void Palette::mousePressEvent(QMouseEvent* /*event*/)
{
    dismiss();
}

void Palette::paintEvent(QPaintEvent* /*event*/)
{
    QPainter(this).fillRect(rect(), QColor(0, 0, 0, 80));
}

void Palette::showMatches()
{
    m_matches = searchPalette(m_sources, m_input->text());
    m_list->clear();
    for (const PaletteEntry& entry : std::as_const(m_matches)) {
        m_list->addItem(entry.label + ", " + entry.hint);
    }
    const PaletteEntry best = m_matches.value(0);
    // The typed text is also offered as a key name, so check that the exact match is a command.
    const bool isExactCommand = best.label.compare(m_input->text().simplified(), Qt::CaseInsensitive) == 0 &&
                                std::ranges::any_of(m_sources.commands, [&](const PaletteEntry& command) {
                                    return command.label == best.label;
                                });
    m_list->setCurrentRow(best.runsImmediately && !isExactCommand ? -1 : 0);
    m_list->setFixedHeight(std::min(m_list->count(), visibleRows) * rowHeight);
    m_list->setVisible(!m_matches.isEmpty());
    m_note->setText(
        m_matches.isEmpty()
            ? tr("No matching commands.")
            : tr("This command has no confirmation. Press ↓ and then Enter to run it, or click it."));
    m_note->setVisible(m_list->currentRow() < 0);
    place();
}

void Palette::place()
{
    setGeometry(parentWidget()->rect());
    m_card->layout()->activate();
    m_card->setGeometry((width() - cardWidth) / 2, cardTop, cardWidth, m_card->sizeHint().height());
}

bool Palette::handleKey(const QKeyEvent& key)
{
    static const QHash<int, int> steps = {{Qt::Key_Down, 1},
                                          {Qt::Key_Up, -1},
                                          {Qt::Key_Tab, 1},
                                          {Qt::Key_Backtab, -1},
                                          {Qt::Key_PageDown, visibleRows},
                                          {Qt::Key_PageUp, -visibleRows}};
    if (steps.contains(key.key())) {
        const int last = std::max(m_list->count() - 1, 0);
        m_list->setCurrentRow(std::clamp(m_list->currentRow() + steps.value(key.key()), 0, last));
    } else if (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter) {
        run(m_list->currentRow());
    } else if (key.key() == Qt::Key_Escape) {
        dismiss();
    } else {
        return false;
    }
    return true;
}

void Palette::run(int row)
{
    if (const std::function<void()> chosen = m_matches.value(row).run) {
        // Dismiss first, so that commands such as Copy find the focus where it was.
        dismiss();
        chosen();
    }
}

} // namespace scoreline::shell
