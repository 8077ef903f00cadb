#pragma once

#include "models/base/async/task_slot.h"
#include "models/server/connection_import/moving_in.h"
#include "ui/kit/widgets/form_dialog.h"

class QCheckBox;

namespace scoreline::shell {

/// Shows what a file of connections holds and what would be lost, and imports those that stay ticked.
class ImportDialog : public FormDialog {
    Q_OBJECT

public:
    ImportDialog(const QString& path, ProfileStore store, Passwords passwords, QWidget* parent);

    /// Not while the secrets are on their way to the keychain.
    void reject() override;

signals:
    void imported(const scoreline::ImportOutcome& outcome);

private:
    void showPreview(const ConnectionFile& file);
    QWidget* entryFor(const Newcomer& newcomer);
    [[nodiscard]] QList<Newcomer> chosen() const;
    void showChoice();
    void importChosen();

    ProfileStore m_store;
    Passwords m_passwords;
    QPushButton* m_import;
    QList<std::pair<const QCheckBox*, Newcomer>> m_entries;
    TaskSlot m_reading;
    TaskSlot m_importing;
};

} // namespace scoreline::shell
