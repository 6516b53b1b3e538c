#include "format.h"
#include "mock_stores.h"
#include "s3_destination.h"
#include "s3_signature.h"
#include "suite.h"
#include "upload_runs.h"

namespace qs::test {

using namespace Qt::StringLiterals;

/// Signatures, addresses and forms for S3, and what is refused before anything is sent.
class SignedUploadsTest : public QObject
{
    Q_OBJECT

    static QString objectUrl(const QString &url, const QString &endpoint, const QByteArray &region)
    {
        Destination to = destinationAt(url);
        aimAtS3(to, endpoint, {"id", "secret", {}, region});
        return QString::fromLatin1(urlFor(to, "a+b c").toEncoded());
    }

private slots:
    // The example in Amazon's "Signature Calculations for the Authorization Header".
    void theSignatureIsThatOfAmazonsExample()
    {
        const HttpHeaders headers = signedForS3(
            {"AKIAIOSFODNN7EXAMPLE", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY", {}, "us-east-1"},
            "GET", QUrl(u"https://examplebucket.s3.amazonaws.com/test.txt"_s),
            {{"Range", "bytes=0-9"}}, sha256InHex({}),
            QDateTime::fromString(u"2013-05-24T02:00:00+02:00"_s, Qt::ISODate));
        QCOMPARE(headers.last().second.split('=').last(),
                 "f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41");
    }

    void anObjectsAddressFollowsFromBucketEndpointAndRegion()
    {
        QCOMPARE(objectUrl(u"s3://b"_s, {}, {}), u"https://b.s3.us-east-1.amazonaws.com/a%2Bb%20c");
        QCOMPARE(objectUrl(u"S3://b.c/p/"_s, {}, "cn-north-1"),
                 u"https://s3.cn-north-1.amazonaws.com.cn/b.c/p/a%2Bb%20c");
        QCOMPARE(objectUrl(u"s3://b/50%?#/{name}"_s, u"https://h:443/s3/"_s, "auto"),
                 u"https://h/s3/b/50%25%3F%23/a%2Bb%20c");
    }

    void partsGrowSoThatAFileHasAtMostTenThousand()
    {
        const UploadFolder folder;
        folder.write(u"a"_s, QByteArray(30'001, 'x'));
        Destination to = destinationAt(u"http://127.0.0.1:1/"_s);
        to.protocol = Protocol::Tus;
        to.parts = {1};
        QCOMPARE(prepareUpload({to, {folder.filePath(u"a"_s)}}).destination.parts.size(), 4);
        QVERIFY(whyNoS3Object(to, "a", kMaxS3PartBytes * kMaxParts).isEmpty());
        QVERIFY(!whyNoS3Object(to, "a", kMaxS3PartBytes * kMaxParts + 1).isEmpty());
        QVERIFY(!whyNoS3Object(to, QByteArray(1025, 'a'), 1).isEmpty());
        QVERIFY(!whyNoS3Object(to, "\xE9", 1).isEmpty());
    }

    void aSizeIsReadAsPeopleTypeIt()
    {
        for (const char *text : {"2MiB", " 2 mib", "2M", "2048K", "2097.152 kB", "2097152B"})
            QCOMPARE(parseBytes(QLatin1String(text)), 2 << 20);
        for (const char *text : {"", "MB", "-2MB", "2,5MB", "2 parts"})
            QVERIFY(!parseBytes(QLatin1String(text)));
    }

    void aPresignedUrlGoesByPutAsItWasTyped()
    {
        const UploadFolder folder;
        folder.write(u"a"_s, "a");
        MockServer server;
        const QString target = u"//k/./%7Ea?AWSAccessKeyId=id&Expires=1&Signature=a%2bb%3D"_s;
        QCOMPARE(
            UploadOutcome(u"qs upload '%1' %2"_s.arg(server.url(target), folder.filePath(u"a"_s)))
                .exitCode,
            0);
        QCOMPARE(server.heads, QByteArrayList{"PUT " + target.toLatin1()});
    }

    void aFormHasItsFieldsBeforeTheFile()
    {
        const UploadFolder folder;
        folder.write(u"a.txt"_s, "the file");
        MockServer server([](MockCall &call) { call.answer(303, "Location: /done?etag=e\r\n"); });
        const UploadOutcome outcome(
            u"qs upload %1 %2 --field file -F 'key=in/{name}' -F success_action_redirect=/done"_s
                .arg(server.url(u"/b"_s), folder.filePath(u"a.txt"_s)));
        QCOMPARE(outcome.exitCode, 0);
        const QByteArray &form = server.requests.first();
        QVERIFY(
            form.left(form.indexOf("name=\"file\"")).contains("name=\"key\"\r\n\r\nin/a.txt\r\n"));
    }

    void whatCannotWorkIsRefused_data()
    {
        QTest::addColumn<QByteArray>("words");
        QTest::addColumn<QByteArray>("cause");
        const QByteArray presigned =
            "\"$U/k?X-Amz-Credential=id/1/r/s3/aws4_request&X-Amz-SignedHeaders=host";
        for (const auto &[words, cause] : HttpHeaders{
                 {"$U in --part-size 8MiB", "only tus and S3"},
                 {"$U in --tus --part-size 8parts", "such as 8MiB"},
                 {"$U in --tus --parts 2", "one after another"},
                 {"$U in --tus --field file", "neither a form"},
                 {"$U in --endpoint $U", "goes with a URL like s3://"},
                 {"$U in -F a=b", "need a form"},
                 {"$U in --field f -F a", "name=value"},
                 {"$U in --field f -F f=@in/a", "holds only text"},
                 {"$U in --field f -F key=one -F policy=p -F x-amz-signature=s", "one name"},
                 {"$U in --field f -F policy=p -F x-amz-signature=s", "needs the field key"},
                 {"$U -F f=@in/a", "holds only text"},
                 {"in s3://b", "the URL comes first"},
                 {"$U/k?X-Amz-Algorithm=A in/a", "put it in quotes"},
                 {"\"$U/k?a=1&amp;X-Amz-Signature=s\" in/a", "a plain &"},
                 {"s3://b/p/new.txt in/b.txt", "p/new.txt/b.txt"},
                 {"s3://b/latest.tgz in/b.txt", "latest.tgz/b.txt"},
                 {"s3://b/p/old.7z in/a", "p/old.7z/a"},
                 {"s3://b/p/a in/a", "p/a/a"},
                 {"s3://b in --endpoint-url $U/b", "names the bucket too"},
                 {presigned + "\" in", "takes one file"},
                 {presigned + ";x-amz-acl\" in/a", "the header x-amz-acl"},
                 {"s3://b//p in", "cannot have //"},
                 {"s3://host:9000/b in", "like s3://bucket/prefix"},
                 {"s3://b in --endpoint 127.0.0.1:1", "like https://host"},
                 {"s3://b in -H 'Authorization: x'", "cannot be set"}})
            QTest::newRow(words.constData()) << words << cause;
    }

    void whatCannotWorkIsRefused()
    {
        QFETCH(QByteArray, words);
        QFETCH(QByteArray, cause);
        const UploadFolder folder;
        folder.write(u"in/a"_s, "a");
        folder.write(u"in/b.txt"_s, "b");
        const MockServer server;
        const UploadOutcome outcome(
            u"cd %1; U=%2; export AWS_ENDPOINT_URL_S3=$U AWS_ACCESS_KEY_ID=id AWS_SECRET_ACCESS_KEY=s; qs upload %3"_s
                .arg(folder.path(), server.url({}), QString::fromLatin1(words)));
        QVERIFY2(outcome.exitCode == 2 && outcome.errors.contains(cause), outcome.errors);
        QCOMPARE(server.connections, 0);
    }
};

QS_SUITE(SignedUploadsTest);

} // namespace qs::test

#include "tst_signed_uploads.moc"
