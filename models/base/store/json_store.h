#pragma once

#include "models/base/async/background.h"
#include "models/base/store/file_lock.h"
#include "models/base/store/json_file.h"
#include "models/base/store/locations.h"

#include <QFile>

namespace scoreline::inline base {

/// A value in a JSON file that several programs share. A missing file is an empty value, and a file that
/// cannot be read is never replaced. With the path `inMemory` there is no file, and copies of the store share
/// the value.
template <typename T>
class JsonStore {
public:
    JsonStore(QString path, const JsonFormat<T>& format)
        : m_path(std::move(path)), m_format(format),
          m_memory(m_path == inMemory ? std::make_shared<T>() : nullptr)
    {
    }

    [[nodiscard]] Result<T> read() const
    {
        if (m_memory) {
            return *m_memory;
        }
        return QFile::exists(m_path) ? readJsonFile(m_path, m_format) : T();
    }

    /// Reads the file again under its lock, so that two changes at once are both kept. Returns the new value.
    Result<T> tryChange(const std::function<Result<Done>(T&)>& edit) const
    {
        if (m_memory) {
            return edit(*m_memory).map([this](Done) { return *m_memory; });
        }
        const Result<FileLock> lock = lockForChange(m_path);
        return (lock ? read() : fail(lock.error())).and_then([&](T value) {
            return edit(value)
                .and_then([&](Done) { return writeJsonFile(m_path, m_format, value); })
                .map([&](Done) { return value; });
        });
    }

    Result<T> change(const std::function<void(T&)>& edit) const
    {
        return tryChange([&](T& value) {
            edit(value);
            return Done{};
        });
    }

    // These run in the order in which they start. A change that has started is finished even if its task is
    // dropped, so `edit` must capture by value.
    Task<T> readInBackground() const
    {
        return runInBackground<T>([store = *this] { return store.read(); }, jsonStoreThread());
    }

    Task<T> changeInBackground(const std::function<void(T&)>& edit) const
    {
        return runInBackground<T>([store = *this, edit] { return store.change(edit); }, jsonStoreThread());
    }

private:
    QString m_path;
    JsonFormat<T> m_format;
    std::shared_ptr<T> m_memory;
};

} // namespace scoreline::inline base
