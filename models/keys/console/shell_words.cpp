#include "models/keys/console/shell_words.h"

#include "models/keys/console/command_splitting.h"

#include <cctype>

namespace scoreline::inline keys {
namespace {

constexpr qsizetype maxPlaceholderLength = 60;

bool isSpaceOrTab(char byte)
{
    return byte == ' ' || byte == '\t';
}

Failure needsShell(const QString& what)
{
    return fail(ErrorKind::BadInput, tr("%1 needs a shell, and there is none here.").arg(what),
                tr("Give one Redis command on each line, with its values written out."));
}

class ShellReader {
public:
    ShellReader(const QByteArray& text, qsizetype& at) : m_text(text), m_at(at) {}

    Result<QList<ShellWord>> command()
    {
        QList<ShellWord> words;
        while (!atEnd() && peek() != '\n') {
            if (isSpaceOrTab(peek())) {
                ++m_at;
            } else if (peek() == '#') {
                const qsizetype lineEnd = m_text.indexOf('\n', m_at);
                m_at = lineEnd < 0 ? m_text.size() : lineEnd;
            } else if (!skipContinuation()) {
                if (const Result<Done> read = word(); !read) {
                    return fail(read.error());
                }
                words.append(m_word);
            }
        }
        m_at += atEnd() ? 0 : 1;
        return words;
    }

private:
    [[nodiscard]] bool atEnd() const { return m_at >= m_text.size(); }
    [[nodiscard]] char peek(qsizetype ahead = 0) const
    {
        return m_at + ahead < m_text.size() ? m_text[m_at + ahead] : '\0';
    }

    /// PowerShell continues a line with a backtick.
    bool skipContinuation()
    {
        const qsizetype length = peek() == '\\' || peek() == '`' ? continuationAt(m_text, m_at) : 0;
        m_at += length;
        return length > 0;
    }

    Result<Done> word()
    {
        m_word = {QByteArray("")};
        Result<Done> read = Done{};
        while (read && !atEnd() && !isSpaceOrTab(peek()) && peek() != '\n') {
            if (!skipContinuation()) {
                read = piece();
            }
        }
        return read;
    }

    Result<Done> piece()
    {
        switch (peek()) {
        case '\'':
        case '"':
            return quoted(false);
        case '\\':
            m_at += m_at + 1 < m_text.size() ? 1 : 0;
            m_word.text += m_text[m_at++];
            return Done{};
        case '|':
            return needsShell(tr("A pipe (|)"));
        case ';':
        case '&':
            return needsShell(tr("Joining commands with ; or &"));
        case '<':
        case '>':
            return placeholder();
        default:
            break;
        }
        if (peek() == '$' && peek(1) == '\'') {
            ++m_at;
            return quoted(true);
        }
        return expandable();
    }

    /// One character outside quotes, or within double quotes.
    Result<Done> expandable()
    {
        if (peek() == '`' || (peek() == '$' && peek(1) == '(')) {
            return needsShell(tr("A substitution, $(…) or `…`,"));
        }
        const bool startsName = std::isalnum(static_cast<unsigned char>(peek(1))) != 0 ||
                                QByteArrayView("_{$?!@*#").contains(peek(1));
        m_word.hasPlaceholder = m_word.hasPlaceholder || (peek() == '$' && startsName);
        m_word.text += m_text[m_at++];
        return Done{};
    }

    /// Course material writes `<password>` for the student to fill in.
    Result<Done> placeholder()
    {
        const QByteArray ahead = m_text.mid(m_at, maxPlaceholderLength);
        const qsizetype end = ahead.indexOf('>');
        if (peek() != '<' || end < 2 || isSpaceOrTab(peek(1)) || ahead.left(end).contains('\n')) {
            return needsShell(tr("A redirection (< or >)"));
        }
        m_word.text += ahead.left(end + 1);
        m_word.hasPlaceholder = true;
        m_at += end + 1;
        return Done{};
    }

    /// `takesEscapes` is for $'…'.
    Result<Done> quoted(bool takesEscapes)
    {
        const char quote = m_text[m_at++];
        while (!atEnd() && peek() != quote) {
            if (takesEscapes && peek() == '\\' && m_at + 1 < m_text.size()) {
                m_word.text += readEscape(m_text, m_at);
            } else if (quote == '\'') {
                m_word.text += m_text[m_at++];
            } else if (peek() == '\\' && QByteArrayView("\"\\$`\n").contains(peek(1))) {
                m_word.text += peek(1) == '\n' ? QByteArray() : QByteArray(1, peek(1));
                m_at += 2;
            } else if (Result<Done> read = expandable(); !read) {
                return read;
            }
        }
        if (atEnd()) {
            return fail(ErrorKind::BadInput, tr("A quote (%1) is never closed.").arg(QLatin1Char(quote)));
        }
        ++m_at;
        return Done{};
    }

    const QByteArray& m_text;
    qsizetype& m_at;
    ShellWord m_word;
};

} // namespace

Result<QList<ShellWord>> readShellCommand(const QByteArray& text, qsizetype& at)
{
    return ShellReader(text, at).command();
}

qsizetype continuationAt(const QByteArray& text, qsizetype at)
{
    qsizetype next = at + 1;
    while (next < text.size() && isSpaceOrTab(text[next])) {
        ++next;
    }
    return next < text.size() && text[next] == '\n' ? next + 1 - at : 0;
}

QString shellQuoted(QString word)
{
    return u'\'' + word.replace(u'\'', R"('\'')") + u'\'';
}

} // namespace scoreline::inline keys
