#pragma once

#include <QTranslator>

namespace scoreline::inline base {

/// While this object exists, tr() translates to the user's language, if `translations/` in the user's data
/// folder has a file for it. scripts/translate makes such a file.
class Translation : public QTranslator {
public:
    Translation();

    [[nodiscard]] QString translate(const char* context, const char* text, const char* disambiguation,
                                    int count) const override;
};

} // namespace scoreline::inline base
