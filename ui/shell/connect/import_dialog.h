#pragma once

#include "models/base/async/task_slot.h"
#include "models/server/connection_import/connection_import.h"
#include "ui/kit/widgets/form_dialog.h"

class QCheckBox;

namespace scoreline::shell {

/// Previews the connections in a file and what would be lost, and imports the checked ones.
class ImportDialog : public FormDialog {
    Q_OBJECT

public:
    ImportDialog(const QString& path, ProfileStore store, Passwords passwords, QWidget* parent);

    /// Ignored while the secrets are being written to the keychain.
    void reject() override;

signals:
    void imported(const scoreline::ImportOutcome& outcome);

private:
    void showPreview(const ConnectionFile& file);
    QWidget* entryFor(const ImportedConnection& candidate);
    [[nodiscard]] QList<ImportedConnection> chosen() const;
    void showChoice();
    void importChosen();

    ProfileStore m_store;
    Passwords m_passwords;
    QList<std::pair<const QCheckBox*, ImportedConnection>> m_entries;
    TaskSlot m_reading;
    TaskSlot m_importing;
};

} // namespace scoreline::shell
