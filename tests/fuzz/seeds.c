/* Writes a valid input for each routine, op and file format into the folders `messages`, `records`
 * and `files`. */
#include "tests/fuzz/fuzz.h"

#include "protocol/wire/messages.h"
#include "protocol/wire/ring.h"

#include <stdio.h>
#include <stdlib.h>

static void save(const char *folder, const void *data, size_t bytes)
{
    static int number;
    char path[64];
    snprintf(path, sizeof path, "%s/seed-%d", folder, number++);
    FILE *file = fopen(path, "w");
    if (!file || fwrite(data, bytes, 1, file) != 1 || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

#define SAVE_FILE(text) save("files", text, sizeof(text) - 1)

static void save_files(void)
{
    SAVE_FILE(
        "\0\x93NUMPY\1\0\x3a\0{'descr': '>i2', 'fortran_order': False, 'shape': (1, 2)}\n1234");
    SAVE_FILE("\0%%MatrixMarket matrix coordinate complex hermitian\n%\n2 2 1\n2 1 1.5 -2\n");
    SAVE_FILE("\0%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2\n3\n");
    SAVE_FILE("\0Title\n# note\n\"\";\"a\";\"b\"\r\n\"1\";1,5;2\r\n;;\n\"2\";3D+2;NaN\n");
    SAVE_FILE("\0,0,1\n0,(1+2j),\"3\"\n1,(1,2),1+2i+3j+4k # note\n");
    SAVE_FILE("\0# name: x\n# type: float complex matrix\n# rows: 1\n# columns: 2\n (1,2) 3\n");
    SAVE_FILE("\0# name: x\n# type: sparse matrix\n# nnz: 1\n# rows: 2\n# columns: 2\n1 2 3\n");
    SAVE_FILE("\0# name: x\n# type: permutation matrix\n# size: 2\n# orient: c\n2\n1\n");
    SAVE_FILE("\0# name: x\n# type: double_range\n# base, limit, increment\n1 3 1\n");
    SAVE_FILE(
        "\x08# name: c\n# type: cell\n# ndims: 1\n1\n# name: e\n# type: string\n# length: 1\na\n"
        "# name: x\n# type: int8 matrix\n# ndims: 2\n1 1\n5\n");
    SAVE_FILE("\0ARMA_MAT_TXT_FN008\n1 2\n1 2\n");
    SAVE_FILE("\0ARMA_MAT_BIN_IS002\n1 2\n\1\0\2\0");
    SAVE_FILE("\1\x0c\0\0\0ghijklmnopqr\x0c\0\0\0\x0c\0\0\0ghijklmnopqr\x0c\0\0\0");
    SAVE_FILE("\x10\1\0\0\0\1\0\0\0wxyz");
    SAVE_FILE("\5# x,y,z\n1.5 - 2im,True,3\n");
    SAVE_FILE("\6id,x,Total\na,,NA\nTotal,1,word\n");
    SAVE_FILE("\0\xff\xfe\x31\0\t\0\x32\0\n\0");
    SAVE_FILE(
        "\0\x37\0\0\0\0\0\0\0{\"x\":{\"dtype\":\"BF16\",\"shape\":[1],\"data_offsets\":[0,2]}}ab");
    SAVE_FILE("\0\x33\0\0\0\1\0\0\0\1\0\0\0\0\0\0\0\2\0\0\0x\0ab");
    SAVE_FILE("\0\x1f\x8b\x08\0\0\0\0\0\0\3\x33\xe4\2\0\x53\xfc\x51\x67\2\0\0\0");
}

#define SAVE_MEMBERS(text) save("archives", text, sizeof(text) - 1)
/* The type has three letters and the shape seven, which gives the header its length. */
#define NPY(type, shape) \
    "\x93NUMPY\1\0\x38\0{'descr':'" type "','fortran_order':False,'shape':(" shape ")}\n"
#define SPARSE(format) NPY("|S3", "       ") format "\f" NPY("|u1", "2,     ") "\2\2\f"
#define PAIR(values) NPY("|i1", "2,     ") values "\f"

static void save_archives(void)
{
    SAVE_MEMBERS("\0<w><sheet name='a' r:id='1'/><calcPr fullCalcOnLoad='1'/></w>\f"
                 "<Relationship Id='1' Type='/worksheet' Target='s'/>\f"
                 "<s><row r='1'><c t='s'><v>0</v></c><c s='1'><v>1</v></c><c "
                 "t='inlineStr'><is><t>a</t></is></c></row>"
                 "<row><c r='A2'><f/><v>1.5</v></c><c r='C2' t='b'><v>1</v></c></row></s>\f"
                 "<sst><si><t>x</t><rPh><t>y</t></rPh></si></sst>\f"
                 "<s><numFmt numFmtId='164' formatCode='[Red]\"a\"yy'/><cellXfs><xf/><xf "
                 "numFmtId='164'/></cellXfs></s>");
    SAVE_MEMBERS("\1" SPARSE("csr") PAIR("ab") PAIR("\0\1") NPY("|i1", "3,     ") "\0\1\2");
    SAVE_MEMBERS("\1" SPARSE("bsr") NPY("|i1", "2, 1, 2") "abcd\f" PAIR("\0\0")
                     NPY("|i1", "3,     ") "\0\1\2");
    SAVE_MEMBERS("\2" SPARSE("coo") PAIR("ab") PAIR("\0\1") PAIR("\1\1"));
    SAVE_MEMBERS("\3" SPARSE("dia") NPY("|i1", "2, 2   ") "abcd\f" PAIR("\0\xff"));
}

int main(void)
{
    save_files();
    save_archives();
    char message[MAX_ENCODED_BYTES];
    const named_matrix named = {
        {"", "name"}, FIRST_TYPE_CONSTANT, LAYOUT_ROW, 2, 2, 2, true, false, true, 3, {2, 1, 2}};
    for (int routine = 0; routine < fuzz_routine_count(); routine++) {
        const request r = {.op = REQUEST_CALL, .call = fuzz_valid_call(routine, 0)};
        ring_record record = {.op = RECORD_CALL};
        record_encode(&r.call, &record);
        save("records", &record, sizeof record);
        save("messages", message, request_encode(&r, message));
    }
    for (request_op op = REQUEST_HELLO; op < REQUEST_COUNT; op++)
        if (op != REQUEST_CALL)
            save("messages", message,
                 request_encode(
                     &(request){.op = op, .payload_bytes = 3, .token = "token", .named = named},
                     message));
    const reply full = {.has_info = true,
                        .has_health = true,
                        .has_client = true,
                        .has_named = true,
                        .named = named};
    save("messages", message, reply_encode(&full, message));
    return EXIT_SUCCESS;
}
