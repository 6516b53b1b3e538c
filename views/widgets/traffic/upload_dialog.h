#pragma once

#include "task.h"
#include "upload.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;

namespace qs {

class ProtocolRows;
class WrappedLabel;

/// Asks which files to send, and where. What is typed here stays in memory and is never saved.
class UploadDialog final : public QDialog
{
    Q_OBJECT

public:
    explicit UploadDialog(QWidget *parent);

    /// Only to say how the files will be sent.
    void setClient(const ClientSettings &client);
    void setPaths(const QStringList &paths);
    QStringList takePaths() { return std::exchange(m_paths, {}); }
    /// Throws an `InputError` for what cannot be used.
    UploadOrder order() const;

private:
    Destination destination() const;
    std::optional<QString> logPath() const;
    OutwardLinks links() const;
    /// In the background, so that what a folder holds is known before it is sent.
    void listFiles();
    void showFiles();
    void setUpFields();
    QLayout *makeFileRow();
    QLayout *makeLogRow();
    void showClient();
    void refresh();

    ClientSettings m_settings;
    QStringList m_paths;
    Task m_lister;
    std::optional<FileList> m_listed;
    QLabel *m_files;
    WrappedLabel *m_remarks;
    QCheckBox *m_followLinks;
    QLineEdit *m_url;
    ProtocolRows *m_protocol = nullptr;
    QPlainTextEdit *m_headers;
    QLineEdit *m_caFile;
    QLineEdit *m_log;
    QSpinBox *m_stallSeconds;
    QLabel *m_client;
    WrappedLabel *m_verdict;
    QPushButton *m_send = nullptr;
};

} // namespace qs
