#include "models/traces/file/file_format.h"

#include "models/traces/file/recording_info.h"

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

namespace scoreline::traces {
namespace {

using protozero::pbf_wire_type;
using protozero::tag_and_type;

enum EventField : protozero::pbf_tag_type {
    KindField = 1,
    TimeField,
    ClientField,
    FlagsField,
    ScriptField,
    WordField
};

constexpr protozero::pbf_tag_type eventInBlock = 1;
constexpr quint32 atomicBits = 3;
constexpr quint32 continuesBit = 4;
constexpr quint32 partialBit = 8;
/// Over 30,000 years, and far from overflowing.
constexpr qint64 maxTimeStep = 1'000'000'000'000'000'000;

QByteArray bytesOf(protozero::data_view view)
{
    return {view.data(), static_cast<qsizetype>(view.size())};
}

std::optional<Event> decodeEvent(protozero::pbf_reader message, Instant previous)
{
    Event event;
    quint64 kind = 0;
    quint64 client = 0;
    quint64 flags = 0;
    qint64 timeStep = 0;
    while (message.next() && event.words.size() <= maxWordsOfOneEvent) {
        switch (message.tag_and_type()) {
        case tag_and_type(KindField, pbf_wire_type::varint):
            kind = message.get_uint64();
            break;
        case tag_and_type(TimeField, pbf_wire_type::varint):
            timeStep = std::clamp<qint64>(message.get_sint64(), -maxTimeStep, maxTimeStep);
            break;
        case tag_and_type(ClientField, pbf_wire_type::varint):
            client = message.get_uint64();
            break;
        case tag_and_type(FlagsField, pbf_wire_type::varint):
            flags = message.get_uint64();
            break;
        case tag_and_type(ScriptField, pbf_wire_type::length_delimited):
            event.script = bytesOf(message.get_view());
            break;
        case tag_and_type(WordField, pbf_wire_type::length_delimited):
            event.words.append(bytesOf(message.get_view()));
            break;
        default:
            return std::nullopt;
        }
    }
    event.time = previous + Duration(timeStep);
    if (kind > static_cast<quint64>(Event::Kind::Client) || client >= maxClients ||
        !isPlausible(event.time) || (flags & atomicBits) == atomicBits ||
        event.words.size() > maxWordsOfOneEvent) {
        return std::nullopt;
    }
    event.kind = static_cast<Event::Kind>(kind);
    event.client = static_cast<int>(client);
    event.atomic = static_cast<Atomic>(flags & atomicBits);
    event.continuesGroup = (flags & continuesBit) != 0;
    event.isPartial = (flags & partialBit) != 0;
    return event;
}

} // namespace

void appendEvent(std::string& block, const Event& event, Instant previous)
{
    protozero::pbf_writer events(block);
    protozero::pbf_writer message(events, eventInBlock);
    if (event.kind != Event::Kind::Command) {
        message.add_uint32(KindField, static_cast<quint32>(event.kind));
    }
    message.add_sint64(TimeField, (event.time - previous).count());
    message.add_uint32(ClientField, static_cast<quint32>(event.client));
    const quint32 flags = static_cast<quint32>(event.atomic) | (event.continuesGroup ? continuesBit : 0) |
                          (event.isPartial ? partialBit : 0);
    if (flags != 0) {
        message.add_uint32(FlagsField, flags);
    }
    if (!event.script.isEmpty()) {
        message.add_bytes(ScriptField, event.script.constData(),
                          static_cast<std::size_t>(event.script.size()));
    }
    for (const QByteArray& word : event.words) {
        message.add_bytes(WordField, word.constData(), static_cast<std::size_t>(word.size()));
    }
}

std::optional<Event> takeEvent(QByteArrayView& block, Instant previous)
{
    try {
        protozero::pbf_reader events(block.data(), static_cast<std::size_t>(block.size()));
        if (!events.next() ||
            events.tag_and_type() != tag_and_type(eventInBlock, pbf_wire_type::length_delimited)) {
            return std::nullopt;
        }
        const protozero::pbf_reader message = events.get_message();
        block = block.last(static_cast<qsizetype>(events.length()));
        return decodeEvent(message, previous);
    } catch (const protozero::exception&) {
        return std::nullopt;
    }
}

} // namespace scoreline::traces
