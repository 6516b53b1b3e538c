#include "upload_dialog.h"

#include "certificate_row.h"
#include "controls.h"
#include "flat_style.h"
#include "format.h"
#include "input_error.h"
#include "protocol_rows.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>

namespace qs {

namespace {

/// The first widget takes the spare room.
QLayout *formRowOf(std::initializer_list<QWidget *> widgets)
{
    auto *row = new QHBoxLayout;
    for (QWidget *widget : widgets)
        row->addWidget(widget, row->count() == 0 ? 1 : 0);
    return row;
}

} // namespace

UploadDialog::UploadDialog(QWidget *parent)
    : QDialog(parent), m_files(plainLabel()), m_remarks(new WrappedLabel({}, {13})),
      m_followLinks(new QCheckBox(Tr::tr("Also send what lin&ks lead to outside the folder"))),
      m_url(new QLineEdit), m_headers(new QPlainTextEdit), m_caFile(new QLineEdit),
      m_log(new QLineEdit), m_stallSeconds(new QSpinBox),
      m_client(plainLabel({}, {}, QPalette::PlaceholderText)),
      m_verdict(new WrappedLabel({}, {13, QFont::Medium}))
{
    setWindowTitle(Tr::tr("Upload files"));
    setMinimumWidth(660);
    setUpFields();

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_send = buttons->addButton(Tr::tr("Upload"), QDialogButtonBox::AcceptRole);
    m_send->setObjectName(QStringLiteral("send"));
    m_send->setProperty(FlatStyle::kPrimary, true);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto *form = new QFormLayout(this);
    form->setContentsMargins(20, 18, 20, 16);
    form->setSpacing(8);
    const auto addRow = [form](const QString &text, QWidget *buddy, QLayout *row) {
        auto *label = new QLabel(text);
        label->setBuddy(buddy);
        form->addRow(label, row);
    };
    form->addRow(Tr::tr("Files"), makeFileRow());
    form->addRow(QString(), m_remarks);
    form->addRow(QString(), m_followLinks);
    form->addRow(Tr::tr("Send &to"), m_url);
    m_protocol = new ProtocolRows(*form);
    form->addRow(Tr::tr("&Headers"), m_headers);
    addRow(Tr::tr("R&esume log"), m_log, makeLogRow());
    addRow(Tr::tr("T&rusted certificates"), m_caFile, certificateRow(m_caFile));
    addRow(Tr::tr("&Give up a file after"), m_stallSeconds, formRowOf({m_stallSeconds}));
    form->addRow(Tr::tr("From the side panel"), m_client);
    form->addRow(m_verdict);
    form->addRow(buttons);
    m_send->setDefault(true); // Only now is it the dialog's.
    connect(m_url, &QLineEdit::textChanged, m_protocol, &ProtocolRows::followUrl);
    connect(m_caFile, &QLineEdit::textChanged, this, &UploadDialog::refresh);
    connect(m_headers, &QPlainTextEdit::textChanged, this, &UploadDialog::refresh);
    connect(m_protocol, &ProtocolRows::changed, this, &UploadDialog::refresh);
    // Once the layout has heard which rows show.
    connect(
        m_protocol, &ProtocolRows::changed, this,
        [this] { resize(width(), std::max(sizeHint().height(), heightForWidth(width()))); },
        Qt::QueuedConnection);
    connect(m_followLinks, &QCheckBox::toggled, this, &UploadDialog::listFiles);
    showFiles();
}

void UploadDialog::setUpFields()
{
    m_remarks->setObjectName(QStringLiteral("fileRemarks"));

    m_followLinks->setObjectName(QStringLiteral("followLinks"));
    m_url->setObjectName(QStringLiteral("url"));
    m_url->setPlaceholderText(
        Tr::tr("https://host/in/{name}, s3://bucket/prefix, or empty for the embedded server"));
    m_headers->setObjectName(QStringLiteral("headers"));
    m_headers->setPlaceholderText(Tr::tr("Name: value, one on each line. They are never saved."));
    m_headers->setTabChangesFocus(true);
    m_headers->setFixedHeight(56);
    m_log->setObjectName(QStringLiteral("resumeLog"));

    m_stallSeconds->setRange(1, 86'400);
    m_stallSeconds->setValue(qRound(toSeconds(Destination().stallTimeout)));
    m_stallSeconds->setSuffix(Tr::tr(" s without progress"));
    m_verdict->setObjectName(QStringLiteral("verdict"));

    m_verdict->setMinimumHeight(36);
}

QLayout *UploadDialog::makeFileRow()
{
    auto *files = new QPushButton(Tr::tr("Choose &files…"));
    auto *folder = new QPushButton(Tr::tr("Choose a f&older…"));
    connect(files, &QPushButton::clicked, this,
            [this] { setPaths(QFileDialog::getOpenFileNames(this)); });
    connect(folder, &QPushButton::clicked, this, [this] {
        if (const QString path = QFileDialog::getExistingDirectory(this); !path.isEmpty())
            setPaths({path});
    });

    m_files->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return formRowOf({m_files, files, folder});
}

QLayout *UploadDialog::makeLogRow()
{
    auto *choose = new QPushButton(Tr::tr("Choose…"));
    choose->setAccessibleName(Tr::tr("Choose a resume log"));
    connect(choose, &QPushButton::clicked, this, [this] {
        const QString path = QFileDialog::getSaveFileName(
            this, Tr::tr("Choose a log to go on with, or name a new one"),
            logPath().value_or(QStringLiteral("uploads.log")), {}, nullptr,
            QFileDialog::DontConfirmOverwrite);
        if (!path.isEmpty())
            m_log->setText(path);
    });
    return formRowOf({m_log, choose});
}

void UploadDialog::setClient(const ClientSettings &client)
{
    m_settings = client;
    showClient();
}

void UploadDialog::showClient()
{
    const QString limit = m_settings.limit == kUnlimited
                              ? Tr::tr("No limit on files at once")
                              : Tr::tr("At most %1 at once").arg(formatCount(m_settings.limit));
    const int retries = m_settings.retry.max;
    m_client->setText(retries == 0 && m_protocol->isResumable()
                          ? Tr::tr("%1. It sets no retries, so each part gets %2.")
                                .arg(limit, formatCount(retriesOfResumableUploads().max))
                          : Tr::tr("%1, %2").arg(
                              limit, plural(retries, Tr::tr("1 retry"), Tr::tr("%1 retries"))));
}

std::optional<QString> UploadDialog::logPath() const
{
    const QString path = m_log->text().trimmed();
    return path.isEmpty() ? std::nullopt : std::optional(path);
}

void UploadDialog::setPaths(const QStringList &paths)
{
    if (!paths.isEmpty() && std::exchange(m_paths, paths) != paths)
        m_followLinks->setChecked(false); // It was ticked for the links of other folders.
    listFiles();
}

OutwardLinks UploadDialog::links() const
{
    return m_followLinks->isChecked() ? OutwardLinks::Followed : OutwardLinks::LeftOut;
}

// What cannot be listed is reported by Send.
void UploadDialog::listFiles()
{
    m_listed.reset();
    m_lister.start([paths = m_paths, links = links()](
                       const Progress &progress) { return collectFiles(paths, links, progress); },
                   [this](FileList list) {
                       m_listed = std::move(list);
                       showFiles();
                   });
    showFiles();
}

void UploadDialog::showFiles()
{
    QString name = m_paths.isEmpty() ? Tr::tr("None yet")
                   : m_paths.size() == 1
                       ? printable(QFileInfo(m_paths.first()).fileName())
                       : Tr::tr("%1 files or folders").arg(formatCount(m_paths.size()));
    QStringList remarks;
    if (m_listed && !m_paths.isEmpty()) {
        const QString count =
            plural(std::ssize(m_listed->files), Tr::tr("1 file"), Tr::tr("%1 files"));
        if (m_paths.size() > 1)
            name = count;
        else if (QFileInfo(m_paths.first()).isDir())
            name = Tr::tr("“%1”, a folder with %2").arg(name, count);
        remarks << describeHiddenFiles(m_listed->files) << firstOfMany(m_listed->leftOut);
        remarks.removeAll(QString());
    }
    m_files->setText(name);
    m_remarks->setText(remarks.join(u'\n'));
    constexpr qsizetype kMaxInTip = 40;
    m_remarks->setToolTip(m_listed ? plainTip(m_listed->leftOut.mid(0, kMaxInTip).join(u'\n'))
                                   : QString());
    auto *form = static_cast<QFormLayout *>(layout());
    form->setRowVisible(m_remarks, !remarks.isEmpty());
    form->setRowVisible(m_followLinks,
                        m_followLinks->isChecked() || (m_listed && m_listed->hasOutwardLinks));
    refresh();
}

UploadOrder UploadDialog::order() const
{
    return {destination(), m_paths, logPath(), links()};
}

Destination UploadDialog::destination() const
{
    Destination destination;
    destination.url = m_url->text().trimmed();
    m_protocol->fill(destination);
    destination.stallTimeout = std::chrono::seconds(m_stallSeconds->value());
    destination.caFile = m_caFile->text().trimmed();
    for (const QString &line : m_headers->toPlainText().split(u'\n')) {
        if (!line.trimmed().isEmpty())
            destination.headers << parseHeader(line);
    }
    checkDestination(destination);
    return destination;
}

void UploadDialog::refresh()
{
    const auto say = [this](const QString &text, bool alarming, bool sendable) {
        m_verdict->setText(text);
        m_verdict->setForegroundRole(alarming ? QPalette::BrightText : QPalette::PlaceholderText);
        m_send->setEnabled(sendable && !m_paths.isEmpty());
    };
    showClient();
    m_log->setPlaceholderText(m_protocol->isResumable()
                                  ? Tr::tr("None; only with one can a file be resumed later")
                                  : Tr::tr("None; with one, files already sent are skipped"));
    try {
        const Destination to = destination();
        constexpr std::size_t kMaxCheckedWhileTyping = 10'000; // Send checks any number.
        if (m_listed && m_listed->files.size() <= kMaxCheckedWhileTyping)
            checkNames(to, m_listed->files);
        say(leavesMachine(to)
                ? Tr::tr("The files will leave this machine, for %1.").arg(shownHost(to))
                : Tr::tr("The files stay on this machine."),
            leavesMachine(to), true);
    } catch (const InputError &error) {
        say(error.message(), true, false);
    }
}

} // namespace qs
