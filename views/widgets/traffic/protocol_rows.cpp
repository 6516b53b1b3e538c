#include "protocol_rows.h"

#include "presigned_url.h"
#include "s3_destination.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>

namespace qs {
namespace {

enum class UploadMethod : std::uint8_t { Post, Put, WebDav, Tus };

UploadMethod methodIn(const QComboBox &box)
{
    return static_cast<UploadMethod>(box.currentIndex());
}

QLineEdit *entryOfStore(const char *name, const QString &label, const QString &text)
{
    auto *entry = new QLineEdit(text);
    entry->setObjectName(QLatin1String(name));
    entry->setAccessibleName(label);
    entry->setPlaceholderText(label);
    return entry;
}

} // namespace

ProtocolRows::ProtocolRows(QFormLayout &form)
    : QObject(&form), m_form(form), m_method(new QComboBox),
      m_detectType(new QCheckBox(Tr::tr("Send each file's own media t&ype"))),
      m_field(new QLineEdit), m_fields(new QPlainTextEdit), m_partSize(new QSpinBox),
      m_partsAtOnce(new QSpinBox)
{
    addMethodRows();
    addS3Rows();
    addPartsRow();
    for (QLineEdit *entry : {m_field, m_endpoint, m_region, m_keyId, m_secretKey, m_sessionToken})
        connect(entry, &QLineEdit::textChanged, this, &ProtocolRows::changed);
    connect(m_fields, &QPlainTextEdit::textChanged, this, &ProtocolRows::changed);
    connect(m_method, &QComboBox::currentIndexChanged, this, &ProtocolRows::changed);
    connect(m_detectType, &QCheckBox::toggled, this, &ProtocolRows::changed);
    connect(this, &ProtocolRows::changed, this, &ProtocolRows::showRows);
    showRows();
}

QLayout *ProtocolRows::addRow(const QString &text, std::initializer_list<QWidget *> widgets)
{
    auto *row = new QHBoxLayout;
    for (QWidget *widget : widgets)
        row->addWidget(widget, widget == m_detectType ? 0 : widget == m_endpoint ? 2 : 1);
    auto *label = new QLabel(text);
    label->setBuddy(*widgets.begin());
    m_form.addRow(label, row);
    return row;
}

void ProtocolRows::addMethodRows()
{
    m_method->setObjectName(QStringLiteral("method"));
    m_method->addItems({QStringLiteral("POST"), QStringLiteral("PUT"),
                        Tr::tr("WebDAV: PUT, and make folders"),
                        Tr::tr("tus: in parts, resumable")});
    m_detectType->setObjectName(QStringLiteral("detectType"));
    m_methodRow = addRow(Tr::tr("&Method"), {m_method, m_detectType});
    m_field->setObjectName(QStringLiteral("formField"));
    m_field->setPlaceholderText(Tr::tr("None: the file itself is the body"));
    m_form.addRow(Tr::tr("Form fie&ld"), m_field);
    m_fields->setObjectName(QStringLiteral("furtherFields"));
    m_fields->setPlaceholderText(Tr::tr("name=value, one on each line. They are never saved."));
    m_fields->setTabChangesFocus(true);
    m_fields->setFixedHeight(56);
    m_form.addRow(Tr::tr("F&urther fields"), m_fields);
}

void ProtocolRows::addS3Rows()
{
    const auto environment = QProcessEnvironment::systemEnvironment();
    const S3Account account = s3AccountIn(environment);
    m_endpoint = entryOfStore("endpoint", Tr::tr("Endpoint, or empty for Amazon"),
                              s3EndpointIn(environment));
    m_region =
        entryOfStore("region", Tr::tr("Region: us-east-1"), QString::fromUtf8(account.region));
    m_keyId = entryOfStore("keyId", Tr::tr("Access key ID"), QString::fromUtf8(account.keyId));
    m_secretKey =
        entryOfStore("secretKey", Tr::tr("Secret key"), QString::fromUtf8(account.secretKey));
    m_sessionToken = entryOfStore("sessionToken", Tr::tr("Session token, if any"),
                                  QString::fromUtf8(account.sessionToken));
    m_secretKey->setEchoMode(QLineEdit::Password);
    m_sessionToken->setEchoMode(QLineEdit::Password);
    m_storeRow = addRow(Tr::tr("&S3 store"), {m_endpoint, m_region});
    m_keysRow = addRow(Tr::tr("Keys, &never saved"), {m_keyId, m_secretKey, m_sessionToken});
}

void ProtocolRows::addPartsRow()
{
    m_partSize->setObjectName(QStringLiteral("partSize"));
    m_partSize->setRange(1, kMaxS3PartBytes / kMebibyte);
    m_partSize->setValue(kDefaultPartBytes / kMebibyte);
    m_partSize->setSuffix(Tr::tr(" MiB each"));
    m_partsAtOnce->setObjectName(QStringLiteral("partsAtOnce"));
    m_partsAtOnce->setAccessibleName(Tr::tr("Parts at once"));
    m_partsAtOnce->setRange(1, kMaxPartsAtOnce);
    m_partsAtOnce->setValue(kDefaultS3PartsAtOnce);
    m_partsAtOnce->setSuffix(Tr::tr(" of a file at once"));
    m_partsRow = addRow(Tr::tr("&Parts"), {m_partSize, m_partsAtOnce});
}

void ProtocolRows::followUrl(const QString &url)
{
    Destination typed;
    typed.url = url;
    m_isForS3 = isS3Url(url);
    if (!std::exchange(m_isPresigned, isPresigned(typed)) && m_isPresigned)
        m_method->setCurrentIndex(static_cast<int>(UploadMethod::Put));
    emit changed();
}

bool ProtocolRows::isForTus() const
{
    return !m_isForS3 && methodIn(*m_method) == UploadMethod::Tus;
}

bool ProtocolRows::hasForm() const
{
    return !isResumable() && !m_field->text().trimmed().isEmpty();
}

void ProtocolRows::showRows()
{
    m_form.setRowVisible(m_methodRow, !m_isForS3);
    m_form.setRowVisible(m_field, !isResumable());
    m_form.setRowVisible(m_fields, hasForm() || isForTus());
    m_form.setRowVisible(m_storeRow, m_isForS3);
    m_form.setRowVisible(m_keysRow, m_isForS3);
    m_form.setRowVisible(m_partsRow, isResumable());
    m_detectType->setVisible(!isResumable());
    m_partsAtOnce->setVisible(m_isForS3);
    m_partSize->setMinimum(m_isForS3 ? kMinS3PartBytes / kMebibyte : 1);
}

void ProtocolRows::fill(Destination &destination) const
{
    const UploadMethod method = m_isForS3 ? UploadMethod::Put : methodIn(*m_method);
    destination.method =
        method == UploadMethod::Put || method == UploadMethod::WebDav ? "PUT" : "POST";
    destination.makesFolders = method == UploadMethod::WebDav;
    destination.detectsType = !isResumable() && m_detectType->isChecked();
    destination.field = hasForm() ? m_field->text().trimmed() : QString();
    for (const QString &line : m_fields->toPlainText().split(u'\n')) {
        if ((hasForm() || isForTus()) && !line.trimmed().isEmpty())
            destination.fields << parseFormField(line);
    }
    if (isResumable()) {
        destination.protocol = Protocol::Tus;
        destination.parts = {m_partSize->value() * kMebibyte,
                             m_isForS3 ? m_partsAtOnce->value() : 1};
    }
    if (!m_isForS3)
        return;
    const auto typed = [](const QLineEdit *entry) { return entry->text().trimmed().toUtf8(); };
    if (typed(m_keyId).isEmpty() || typed(m_secretKey).isEmpty())
        throw InputError(Tr::tr("S3 needs an access key ID and its secret key."));
    aimAtS3(destination, m_endpoint->text().trimmed(),
            {typed(m_keyId), typed(m_secretKey), typed(m_sessionToken), typed(m_region)});
}

} // namespace qs
