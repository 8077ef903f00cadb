#include "models/server/redis/wire_format.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <hiredis/hiredis.h>

#include <array>
#include <charconv>
#include <span>

namespace scoreline::inline server {
namespace {

Reply convert(const redisReply& source)
{
    Reply reply;
    switch (source.type) {
    case REDIS_REPLY_INTEGER:
        reply.type = Reply::Type::Integer;
        reply.integer = source.integer;
        break;
    case REDIS_REPLY_STRING:
    case REDIS_REPLY_STATUS:
    case REDIS_REPLY_ERROR:
        reply.type = source.type == REDIS_REPLY_ERROR ? Reply::Type::Error : Reply::Type::Bytes;
        reply.isStatus = source.type == REDIS_REPLY_STATUS;
        reply.bytes = QByteArray(source.str, static_cast<qsizetype>(source.len));
        break;
    case REDIS_REPLY_ARRAY:
        reply.type = Reply::Type::Array;
        reply.items.reserve(source.elements);
        for (const redisReply* item : std::span(source.element, source.elements)) {
            reply.items.push_back(convert(*item));
        }
        break;
    default:
        break;
    }
    return reply;
}

int depthOf(const redisReadTask* task)
{
    int depth = 0;
    for (; task != nullptr; task = task->parent) {
        ++depth;
    }
    return depth;
}

constexpr int maxReplyDepth = 8;

constexpr std::size_t maxLineLength = std::size_t{1024} * 1024;

/// Whether the incomplete reply in hiredis's buffer is certain to exceed the limits.
bool willExceedLimits(const redisReader& reader)
{
    // hiredis has consumed the type byte. A complete line that is still buffered is a string's length.
    const QByteArrayView waiting(reader.buf + reader.pos, // NOLINT(*-pointer-arithmetic)
                                 static_cast<qsizetype>(std::min(reader.len - reader.pos, maxLineLength)));
    const qsizetype lineEnd = waiting.indexOf("\r\n");
    return lineEnd < 0 ? std::cmp_equal(waiting.size(), maxLineLength)
                       : waiting.first(lineEnd).toLongLong() > maxReplyBytes;
}

constexpr qsizetype maxHeaderLength = 24;

/// hiredis does this with sprintf, and QByteArray::append() checks too much. Each was a large part of a
/// client's time in a pipeline.
void appendHeader(std::string& bytes, char sign, qsizetype count)
{
    std::array<char, maxHeaderLength> header{sign};
    char* end = std::to_chars(std::next(header.begin()), header.end(), count).ptr;
    bytes.append(header.data(),
                 static_cast<std::size_t>(std::distance(header.data(), std::copy_n("\r\n", 2, end))));
}

void appendCommand(std::string& bytes, const QList<QByteArray>& arguments)
{
    appendHeader(bytes, '*', arguments.size());
    for (const QByteArray& argument : arguments) {
        appendHeader(bytes, '$', argument.size());
        bytes.append(argument.constData(), static_cast<std::size_t>(argument.size()));
        bytes.push_back('\r');
        bytes.push_back('\n');
    }
}

} // namespace

QByteArray encodeCommand(const QList<QByteArray>& arguments)
{
    return encodeCommands({Command(arguments)});
}

QByteArray encodeCommands(const QList<Command>& commands)
{
    qsizetype size = 0;
    for (const Command& command : commands) {
        for (const QByteArray& argument : command.arguments()) {
            size += maxHeaderLength + argument.size();
        }
    }
    std::string bytes;
    bytes.reserve(static_cast<std::size_t>(size));
    for (const Command& command : commands) {
        appendCommand(bytes, command.arguments());
    }
    return QByteArray::fromStdString(bytes);
}

struct ReplyReader::State {
    std::unique_ptr<redisReader, decltype(&redisReaderFree)> reader{redisReaderCreate(), &redisReaderFree};
    redisReplyObjectFunctions stock = *reader->fn;
    redisReplyObjectFunctions capped = stock;
    qint64 bytesOfReply = 0;
    qint64 itemsOfReply = 0;
    bool overLimit = false;
};

Error replyOverLimit()
{
    return Error(ErrorKind::Unreachable,
                 tr("A reply was over the limit of %1, %2 items or %3 levels of nesting.")
                     .arg(byteSizeText(maxReplyBytes), countText(maxReplyItems), countText(maxReplyDepth)),
                 tr("Ask for fewer members at a time."))
        .withDetail(ErrorDetail::ReplyTooLarge);
}

ReplyReader::ReplyReader() : m_state(std::make_unique<State>())
{
    // hiredis reserves memory for whatever length an array declares. The length's type differs by version.
    m_state->capped.createArray = [](const redisReadTask* task, auto length) -> void* {
        auto* state = static_cast<State*>(task->privdata);
        state->overLimit =
            std::cmp_greater(length, maxReplyItems - state->itemsOfReply) || depthOf(task) > maxReplyDepth;
        if (state->overLimit) {
            return nullptr;
        }
        state->itemsOfReply += static_cast<qint64>(length);
        return state->stock.createArray(task, length);
    };
    m_state->reader->fn = &m_state->capped;
    m_state->reader->privdata = m_state.get();
}

ReplyReader::~ReplyReader() = default;

Result<QList<Reply>> ReplyReader::feed(const QByteArray& bytes)
{
    redisReader* reader = m_state->reader.get();
    m_state->bytesOfReply += bytes.size();
    if (m_state->bytesOfReply > maxReplyBytes) {
        return fail(replyOverLimit());
    }
    QList<Reply> replies;
    void* parsed = nullptr;
    redisReaderFeed(reader, bytes.constData(), static_cast<std::size_t>(bytes.size()));
    while (redisReaderGetReply(reader, &parsed) == REDIS_OK) {
        if (parsed == nullptr) {
            return willExceedLimits(*reader) ? Result<QList<Reply>>(fail(replyOverLimit()))
                                             : std::move(replies);
        }
        replies.append(convert(*static_cast<redisReply*>(parsed)));
        freeReplyObject(parsed);
        m_state->bytesOfReply = 0;
        m_state->itemsOfReply = 0;
    }
    if (m_state->overLimit) {
        return fail(replyOverLimit());
    }
    return fail(ErrorKind::Unreachable,
                tr("The other end does not speak Redis's protocol (%1).").arg(displayText(reader->errstr)),
                tr("Check the host and the port."));
}

} // namespace scoreline::inline server
