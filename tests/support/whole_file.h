#pragma once

#include "models/keys/import_export/member_file.h"
#include "models/server/redis/reply.h"

namespace scoreline {

struct WholeFile {
    QList<Member> members;
    QStringList notes;
    QString encoding;
};

/// The result of readMemberFile(), loaded fully into memory.
inline Result<WholeFile> readWholeFile(const QString& path, ScoreCodec codec,
                                       const std::stop_token& stop = {})
{
    return readMemberFile(path, codec, stop).map([](const MemberFile& file) {
        WholeFile whole{.notes = file.notes, .encoding = file.encoding};
        for (qsizetype number = 0; number < file.members.size(); ++number) {
            const QList<MemberEdit> batch = file.members.at(number).value();
            for (const MemberEdit& edit : batch) {
                whole.members.append({edit.member, edit.after.value()});
            }
        }
        return whole;
    });
}

} // namespace scoreline
