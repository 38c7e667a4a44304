package dev.lakelet.dumps.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Turns UTF-16 of a known byte order into UTF-8. A landmark can lie between any two characters. */
final class Utf16Input extends BlockInput {
    private static final int BUFFER = 64 * 1024;

    private final InputStream in;
    private final CharsetDecoder decoder;
    private final Trail trail;
    private final ByteBuffer wide = ByteBuffer.allocate(BUFFER);
    private final CharBuffer text = CharBuffer.allocate(BUFFER / 2);
    private ByteBuffer out = ByteBuffer.allocate(0);
    private long wideOffset;
    private long offset;
    private boolean ended;

    Utf16Input(InputStream in, Charset charset, Trail trail) {
        this.in = in;
        this.trail = trail;
        decoder = charset.newDecoder();
        wideOffset = trail.packedOffset();
        offset = trail.offset();
    }

    @Override
    public int read(byte[] bytes, int start, int length) throws IOException {
        while (!out.hasRemaining()) {
            if (ended) {
                return -1;
            }
            convert();
        }
        int count = Math.min(length, out.remaining());
        out.get(bytes, start, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    /** Half a surrogate pair stays in the buffer. A fault is reported once the text before it has been read. */
    private void convert() throws IOException {
        if (trail.isDue(offset)) {
            trail.mark(wideOffset, offset);
        }
        wide.position(wide.position() + in.readNBytes(wide.array(), wide.position(), wide.remaining()));
        CoderResult result = decoder.reset().decode(wide.flip(), text.clear(), wide.limit() < BUFFER);
        if (result.isError() && text.position() == 0) {
            result.throwException();
        }
        ended = wide.limit() == 0;
        wideOffset += wide.position();
        wide.compact();
        out = ByteBuffer.wrap(text.flip().toString().getBytes(UTF_8));
        offset += out.remaining();
    }
}
