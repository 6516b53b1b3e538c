#include "suite.h"
#include "window_driver.h"

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTcpServer>
#include <QTcpSocket>

namespace qs::test {

using namespace Qt::StringLiterals;

class ProbingTest : public QObject
{
    Q_OBJECT

    QTcpServer m_server;
    QByteArray m_status; ///< Empty: no answer.
    int m_requests = 0;

    void fillForm(WindowDriver &ui, const char *status)
    {
        m_status = status;
        m_requests = 0;
        ui.find<QAction>("probe").trigger();
        ui.find<QLineEdit>("probeUrl")
            .setText(u"http://127.0.0.1:%1/"_s.arg(m_server.serverPort()));
        ui.find<QSpinBox>("probeMaxLimit").setValue(1);
    }

    static bool hasEnded(WindowDriver &ui)
    {
        return ui.find<QPushButton>("runProbe").text() != u"Stop";
    }

private slots:
    void initTestCase()
    {
        QVERIFY(m_server.listen(QHostAddress::LocalHost));
        connect(&m_server, &QTcpServer::newConnection, this, [this] {
            QTcpSocket *socket = m_server.nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, socket, [this, socket] {
                if (!socket->readAll().endsWith("\r\n\r\n"))
                    return;
                ++m_requests;
                if (!m_status.isEmpty())
                    socket->write("HTTP/1.1 " + m_status + " X\r\nContent-Length: 0\r\n\r\n");
            });
        });
    }

    void itSaysWhatItWillSendAndEndsWithAScenario()
    {
        WindowDriver ui("classic");
        fillForm(ui, "200");
        QVERIFY(ui.find<QLabel>("probeBasis").text().startsWith(u"The probe sends GET requests"));
        QCOMPARE(m_requests, 0);
        ui.click("runProbe");
        QTRY_VERIFY_WITH_TIMEOUT(hasEnded(ui), 60'000);
        QCOMPARE(ui.find<QLabel>("probeVerdict").text(), u"Send 1 at once."_s);
        QVERIFY(ui.find<QLabel>("probeBasis").text().contains(u"Tried on the server with"));
        ui.find<QPushButton>("copyAdvice").menu()->actions().first()->trigger();
        QVERIFY(QApplication::clipboard()->text().contains(u"QUEUESCOPE_LIMIT ?? 1"));
        ui.click("playProbe");
        QCOMPARE(ui.bench.mode(), Mode::Simulated);
        QCOMPARE(ui.result().ok, 200);
    }

    void aSweepAfterAProbeIsOfTheProbedServer()
    {
        WindowDriver ui("classic");
        fillForm(ui, "200");
        ui.click("runProbe");
        QTRY_VERIFY_WITH_TIMEOUT(hasEnded(ui), 60'000);
        ui.click("sweep");
        QCOMPARE(ui.bench.scenario().jobCount(), 200);
        QVERIFY(ui.find<QWidget>("runSweep").isVisible());
    }

    void aPastedCommandFillsTheFormAndNothingIsPostedUnasked()
    {
        WindowDriver ui("classic");
        fillForm(ui, "200");
        ui.find<QLineEdit>("probeUrl")
            .setText(u"curl 'http://127.0.0.1:%1/a' \\\n -H 'X-Key: secret' -d 'id={n}'"_s.arg(
                m_server.serverPort()));
        QVERIFY(ui.find<QLineEdit>("probeUrl").text().endsWith(u"/a"));
        QVERIFY(ui.find<QPlainTextEdit>("probeHeaders").toPlainText().contains(u"X-Key: secret"));
        QCOMPARE(ui.find<QPlainTextEdit>("probeBody").toPlainText(), u"id={n}"_s);
        QString question;
        ui.answersQuestions = false;
        QTimer::singleShot(0, this, [&] {
            auto *box = qobject_cast<QMessageBox *>(QApplication::activeModalWidget());
            QVERIFY(box != nullptr);
            question = box->text();
            box->reject();
        });
        ui.click("runProbe");
        QVERIFY2(question.contains(u"up to 5,000 requests that can change data"),
                 qPrintable(question));
        QVERIFY(hasEnded(ui));
    }

    void aLoginIsAskedForInWords()
    {
        WindowDriver ui("classic");
        fillForm(ui, "401");
        ui.click("runProbe");
        QTRY_VERIFY_WITH_TIMEOUT(hasEnded(ui), 60'000);
        QVERIFY(ui.find<QLabel>("probeVerdict").text().startsWith(u"The server requires a login"));
        QVERIFY(!ui.find<QPushButton>("playProbe").isVisible());
    }

    void leavingThePageStopsTheProbe()
    {
        WindowDriver ui("classic");
        fillForm(ui, "");
        ui.click("runProbe");
        QTRY_COMPARE_WITH_TIMEOUT(m_requests, 1, 60'000);
        ui.find<QAction>("probe").trigger();
        QTRY_VERIFY_WITH_TIMEOUT(hasEnded(ui), 60'000);
        QVERIFY(ui.find<QLabel>("probeVerdict").text().startsWith(u"The probe was stopped"));
    }
};

QS_SUITE(ProbingTest);

} // namespace qs::test

#include "tst_probing.moc"
