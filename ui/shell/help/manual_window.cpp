#include "ui/shell/help/manual_window.h"

#include "models/base/error.h"
#include "ui/kit/widgets/controls.h"
#include "ui/shell/help/manual_style.h"

#include <QAbstractTextDocumentLayout>
#include <QDialog>
#include <QFile>
#include <QRegularExpression>
#include <QScrollBar>
#include <QShortcut>
#include <QTextBlock>
#include <QTextBrowser>

namespace scoreline::shell {
namespace {

QString anchorOf(const QString& heading)
{
    static const QRegularExpression punctuation(R"([^\w -])");
    return heading.toLower().remove(punctuation).replace(u' ', u'-');
}

class ManualWindow : public QDialog {
public:
    explicit ManualWindow(QWidget* parent)
        : QDialog(parent), m_text(new QTextBrowser), m_back(button("manualBack", scoreline::tr("Back")))
    {
        setObjectName("manual");
        setWindowTitle(scoreline::tr("Scoreline manual"));
        setAttribute(Qt::WA_DeleteOnClose);
        resize(QSize(860, 760).boundedTo(parent->size()));
        setNames(m_text, "manualText", windowTitle());
        m_text->setOpenLinks(false);
        m_text->document()->setDocumentMargin(20);
        QPushButton* contents = button("manualContents", scoreline::tr("Contents"));
        QLineEdit* search =
            lineEdit("manualSearch", scoreline::tr("Find in this page"), scoreline::tr("Find in this page"));
        auto* layout = new QVBoxLayout(this);
        addItems(*layout, {row({m_back, contents, nullptr, search}), m_text});
        m_text->setFocus();

        connect(m_text, &QTextBrowser::anchorClicked, this,
                [this](const QUrl& link) { visit(m_visited.last().resolved(link)); });
        connect(contents, &QPushButton::clicked, this, [this] { visit(QUrl("qrc:/README.md#manual")); });
        connect(m_back, &QPushButton::clicked, this, [this] {
            m_visited.removeLast();
            visit(m_visited.takeLast());
        });
        connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, search,
                qOverload<>(&QWidget::setFocus));
        connect(new QShortcut(Qt::CTRL | Qt::Key_W, this), &QShortcut::activated, this, &QWidget::close);
        connect(search, &QLineEdit::returnPressed, this, [this, search] {
            if (!m_text->find(search->text())) {
                m_text->moveCursor(QTextCursor::Start);
                m_text->find(search->text());
            }
        });
    }

    void visit(const QUrl& page)
    {
        QFile file(u':' + page.path());
        if (page.scheme() != "qrc" || !file.open(QIODevice::ReadOnly)) {
            return;
        }
        m_visited.append(page);
        m_back->setEnabled(m_visited.size() > 1);
        QTextDocument& document = *m_text->document();
        document.setBaseUrl(page.adjusted(QUrl::RemoveFragment | QUrl::RemoveFilename));
        const QString source = QString::fromUtf8(file.readAll());
        page.path().endsWith(".md") ? m_text->setMarkdown(source) : m_text->setPlainText(source);
        styleAsManual(document);
        QTextBlock wanted;
        for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
            if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == page.fragment()) {
                wanted = block;
            }
        }
        m_text->setTextCursor(QTextCursor(wanted.isValid() ? wanted : document.begin()));
        // Asking for the size finishes the layout, and with it the scroll bar's range.
        static_cast<void>(document.size());
        m_text->verticalScrollBar()->setValue(
            wanted.isValid() ? qRound(document.documentLayout()->blockBoundingRect(wanted).top()) - 12 : 0);
    }

private:
    QTextBrowser* m_text;
    QPushButton* m_back;
    QList<QUrl> m_visited;
};

} // namespace

void showManual(QWidget* window, const QString& page)
{
    auto* manual = dynamic_cast<ManualWindow*>(window->findChild<QDialog*>("manual"));
    manual = manual != nullptr ? manual : new ManualWindow(window);
    manual->show();
    manual->raise();
    manual->activateWindow();
    manual->visit(QUrl("qrc:/" + page));
}

} // namespace scoreline::shell
