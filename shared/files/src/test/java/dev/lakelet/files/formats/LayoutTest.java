package dev.lakelet.files.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakelet.RefusedException;
import dev.lakelet.files.values.Cells;
import dev.lakelet.files.values.Profiler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In these files a tilde ends a line and an arrow is a tab. A table is written with commas, its header first. */
class LayoutTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                ",q1,q2~Ann,absent,absent~Bob,7,8~Cy,5,6",
                ",q1,q2~Ann,sick,holiday~Bob,7,8~Cy,5,6",
                ",town~Ann,Oslo~Bob,Rome",
                "name,score~Ann,withdrew~Bob,7~Cy,5",
                "name,a,b~Ann,1,2~Bob,sick,late~Cy,5,6",
                "name,,town~Ann,x,Oslo~Bo,y,Rome",
                "country,2020,2021~Aland,1987,2200~Bland,7,8",
                "item,2024-01-01,2024-02-01~Rent,5,6~Food,7,9",
                "region,0-14,15-64~North,5,6~South,7,9",
                "#,name~1,Ann~2,Bo",
                "Name:,Age:~Ann,5~Bo,6",
                "Name:,Town:,Comments~Ann,Oslo,hi~Bo,Rome,fine",
                ",,score~Ann,x,1~Bo,y,2",
                "product,price~Brite,3.99~Brite Total,3.99~Gleam,4.50",
                "product,price~Brite,3.99~Brite Total,3.99",
                "supplier,orders,spend~Alder,1,500~Birch,1,300~Total Freight,2,9100",
                "firm,sites,sales~Shell,1,500~BP,1,300~Total,2,9100",
                "name,n~a,1~b,2~c,3",
                "name,n~a,5~b,7~c,2",
                "name,spend~Alder,500~Birch,300~Cedar,800",
                "id,n~1,10~2,20~3,30",
                "id,n,note~1,1,x~2,2,y~3,3,",
                "day,what,amount~2024-01-01,in,10.25~2024-01-02,in,20.51~2024-01-03,in,1.11~2024-01-04,out,31.87",
                "name,n~a,0~b,0~Total,0",
                "id,age~1,5~2,6~3,not given",
                "id,shop~1,Aldi~2,Lidl~3,Total",
                "name,n,price~Ann,1,10.25~Bo,2,20.5~Cy,3,30.75",
                "#tag,language~#a,en~#b,de",
                "name,town~Ann,Oslo~Bo,~Cy,",
                "id,note~1,a~2,~3,",
                "task,owner~Sweep,~Dust,Ann~Call the plumber about the kitchen sink,",
                "product,size~Shirt,XL~Shoe,42~Boot,44",
                "product,size~Shirt,XL~Hat,M~Shoe,42~Boot,44",
                "word,kind~nice,kind~run,verb~gentle,kind",
                "name,score~Ann,absent~Bo,sick~Cy,sick~Di,5~Ed,6",
                "name,score~Ann,1~Bo,2~Cy,did not start",
                "zip,town~SW1A,London~10001,NYC~90210,LA",
                "key,value~host,db1~port,5432~retries,3",
                "name,score~Ann,withdrew~Bob,7",
                "flat,rent~Unit A,vacant~Unit B,700",
                "item,n,unit~Flour,2,kg~Eggs,6,12",
                "firm,n~Total,9~Shell,10~BP,25",
                "firm,share~Shell,10%~BP,12%~Total,9%",
                "stop,at~a,1:00~b,2:15~c,3:15",
                "what,n~Invoice 1,120~Invoice 2,231~Payment 1,351~Invoice 3,17~Invoice 4,45~Payment 2,62",
                "day,what,n~2024-01-01,tea,120~2024-01-02,jam,231~2024-01-03,paid,351~2024-01-04,oil,17~2024-01-05,ham,45~2024-01-06,paid,62",
                "what,n~Bill 1,120~Bill 2,231~Receipt 1,351~Bill 3,17~Bill 4,45~Receipt 2,62",
                "what,day,n~tea,1/5/24,120~jam,1/6/24,231~card,1/7/24,351~oil,1/8/24,17~ham,1/9/24,45~card,1/9/24,62",
                "what,n~tea,120~jam,231~Payment,351~oil,17~ham,45~Payment,62",
                "item,price~Camera,499~Lens,249~Camera kit,748~Tent,120~Stove,35~Camping kit,155~Torch,9",
                "who,n~a,1200~b,2311~Mr c,3511~d,17~Mr e,17~f,4",
                "who,n~a,1~b,2~Mr c,3~d,4~e,5~Mr f,9",
                "who,n~a,100.25~b,200.50~c,300.75~d,400.00",
                "who,n~a,100.25~b,-200.50~c,300.75~d,200.50~e,1",
                "partner,share,capital~Ann,25,12500~Bo,25,12500~Di,50,25000",
                "who,n,cost~a,3,59.97~b,9,179.91~c,12,239.88",
                "who,n~Alder,100~Birch,-350~Fir,375~Alder,125",
                "at,what,n~East,a,120~East,,7~East,b,235~West,a,3~West,,4",
                "test,n~AST,21~GGT,14~ALT,35~ALP,70~Urea,5",
                "at,part,n~Paris,Nord,12~Paris,Sud,13~Paris Orly,,25~Lyon,Est,9~Lyon,Sud,4",
                "d,note,h~2020-01-01,Call,1.50~2020-01-01,,1.50~2020-01-01,Mail,0.25~2020-01-01,Read,1.25",
                "answer,n,share~Yes,14,0.500000~No,12,0.428571~Maybe,1,0.035714~Other,1,0.035714",
                "at,sex,rate~A,Total,7~A,M,5~A,F,9~B,Total,4~B,M,3~B,F,6~C,Total,21~C,M,12~C,F,13~D,Total,25~D,M,2~D,F,8",
                "room,beds~Suite,double~Attic,1~Annex,2",
                "who,n~---,~a,5~---,---~b,6"
            })
    void loadsACleanFileAsItIs(String file) throws IOException {
        assertThat(csv(file, "")).isEqualTo(file);
        assertThat(sheet(file, "")).isEqualTo(file);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            Staff~By HR,Draft~valid,until,June~Name,Role,Age,Joined~Ann,clerk,31,2019 => Name,Role,Age,Joined~Ann,clerk,31,2019
            Yield,,~Place:,Hill,~Tilt:,20,~Factor,17.2,~,,~Month,Day,Out~1,1,0.5 => Month,Day,Out~1,1,0.5
            Staff list,,~name,town,team~Ann,Oslo,red~Bo,Rome,blue        => name,town,team~Ann,Oslo,red~Bo,Rome,blue
            Made by,Ann~~name,town,team~Bo,Rome,blue                     => name,town,team~Bo,Rome,blue
            Account,Acme~Balance,5.00~~day,text,sum~2024-01-01,x,9       => day,text,sum~2024-01-01,x,9
            who,n~a,10~b,25~Razem,35                                     => who,n~a,10~b,25
            who,n~a,10~b,25~合計,35                                        => who,n~a,10~b,25
            who,n~a,10~b,25~Итого:,35                                    => who,n~a,10~b,25
            who,n~a,10.25~b,25.12~c,1.01~Samtals,36.38                   => who,n~a,10.25~b,25.12~c,1.01
            who,n~a,120~b,340~c,55~Iomlán,515                            => who,n~a,120~b,340~c,55
            who,n,m~a,12,3~b,31,4~Jumla,43,7                             => who,n,m~a,12,3~b,31,4
            `# by x, y, z~# on a, b~id,name~1,Ann`                       => id,name~1,Ann
            a,b~a,b~1,2~3,5                                              => a,b~1,2~3,5
            id,n~1,10~2,25~Cyfanswm,35                                   => id,n~1,10~2,25
            who,where,n~a,x,10~b,y,25~,,35                               => who,where,n~a,x,10~b,y,25
            who,n~a,$10.50~b,$2.00~Total,$12.50                          => who,n~a,$10.50~b,$2.00
            who,n~a,0.33~b,0.33~c,0.33~Total,1.00                        => who,n~a,0.33~b,0.33~c,0.33
            g,n~W,4~W Total,4~E,1~E,2~E Total,3~Grand Total,7            => g,n~W,4~E,1~E,2
            g,n~O,1~O,2~O Ergebnis,3~W,4~W,5~W Ergebnis,9~Gesamtergebnis,12 => g,n~O,1~O,2~W,4~W,5
            id,n~1,5~2,6~~Figures are provisional                        => id,n~1,5~2,6
            who,n~a,5~b,6~~Source: the till,                             => who,n~a,5~b,6
            who,n~a,120~b,361~c,19~Samtals,500                           => who,n~a,120~b,361~c,19
            who,n~a,3~b,9~I alt,12                                       => who,n~a,3~b,9
            g,s,n~E,a,12~E,b,31~E Alls,,43~W,c,11~W,d,2~W Alls,,13~Alls,,56 => g,s,n~E,a,12~E,b,31~W,c,11~W,d,2
            id,name~--,----~1,Ann~2,Bo                                   => id,name~1,Ann~2,Bo
            who,n~a,1~b,2~\ufeffwho,n~c,4                                => who,n~a,1~b,2~c,4
            who,n~a,USD 10.50~b,USD 2.00~Total,USD 12.50                 => who,n~a,USD 10.50~b,USD 2.00
            who,n~a,10.50 kr~b,2.00 kr~Summa,12.50 kr                    => who,n~a,10.50 kr~b,2.00 kr
            Sales page 1,~who,n~a,5~b,6~Sales page 2,~who,n~c,7         => who,n~a,5~b,6~c,7
            Sales,Page 1,~who,n,m~a,5,1~Sales,Page 2,~who,n,m~c,7,2      => who,n,m~a,5,1~c,7,2
            Room 1,~who,n~a,5~Room 2,~b,6~c,9                            => who,n~a,5~Room 2,~b,6~c,9
            Sales,~who,n~a,5~b,6~Sales,~who,n~c,7~Sales,~d,9             => who,n~a,5~b,6~c,7~d,9
            Staff,,~name,town,age~Ann,Oslo,5~Bo,Rome,7                   => name,town,age~Ann,Oslo,5~Bo,Rome,7
            who,n~a,10.25~b,15.12~Total costs,25.37                      => who,n~a,10.25~b,15.12
            who,share~a,25%~b,35%~c,40%~Total,100%                       => who,share~a,25%~b,35%~c,40%
            who,n,up~a,12,3%~b,31,5%~Total,43,4%                         => who,n,up~a,12,3%~b,31,5%
            who,hours~a,1:30~b,2:45~Total,4:15                           => who,hours~a,1:30~b,2:45
            who,n~a,1 200~b,150~Total,1 350                              => who,n~a,1 200~b,150
            who,n~a,10~b,25~-----,-----~Total,35                         => who,n~a,10~b,25
            who,n~a,10~b,25~,=====~Total,35                              => who,n~a,10~b,25
            when,n~Jan,101~Feb,120~Total Q1,221~Apr,90~May,143~Total Q2,233~Total,454 => when,n~Jan,101~Feb,120~Apr,90~May,143
            at,what,n~E,a,120~E,b,235~E,,355~N,a,7~N,,7~W,a,311~W,b,161~W,,472~,,834 => at,what,n~E,a,120~E,b,235~N,a,7~W,a,311~W,b,161
            y,m,n~2023,1,7~2023,NULL,7~2024,1,120~2024,2,235~2024,NULL,355~NULL,NULL,362 => y,m,n~2023,1,7~2024,1,120~2024,2,235
            a,b,c,n~E,x,p,11~E,x,q,22~E,x,,33~E,y,p,5~E,y,,5~E,,,38~W,x,p,41~W,x,q,2~W,x,,43~W,,,43~,,,81 => a,b,c,n~E,x,p,11~E,x,q,22~E,y,p,5~W,x,p,41~W,x,q,2
            部,項,額~営業,甲,120~営業,乙,235~営業 集計,,355~経理,甲,311~経理集計,,311~総計,,666 => 部,項,額~営業,甲,120~営業,乙,235~経理,甲,311
            what,n~Costs,~Office,~Pens,12~Ink,31~Total Office,43~Rent,500~Total Costs,543 => what,n~Costs,~Office,~Pens,12~Ink,31~Rent,500
            who,n~a,5~b,6~Total,11~Checked by Ann                        => who,n~a,5~b,6
            """)
    void leavesOutWhatTheFileShowsToBeNoRow(String file, String table) throws IOException {
        assertThat(csv(file, "")).isEqualTo(table);
        assertThat(sheet(file, "")).isEqualTo(table);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            name,volts,watts~Units,V,W~A,208,250~B,240,300             => --data-from 3 => name,volts,watts~A,208,250~B,240,300
            name,volts,watts~Units,V,W~key,v_ac,p_ac~A,208,250~B,2,3   => --data-from 4 => name,volts,watts~A,208,250~B,2,3
            Station,Height~Oslo,94~Day,Temp~2024-01-01,-3              => --header 3    => Day,Temp~2024-01-01,-3
            who,n~a,10~b,20~c,60~Total,90~Average,30                   => --data-to 4   => who,n~a,10~b,20~c,60
            who,n~a,120~b,341~Jumla,461                                => --data-to 3   => who,n~a,120~b,341
            who,n~a,1~b,2~Note: provisional,                           => --data-to 3   => who,n~a,1~b,2
            who,town~Ann,Oslo~Bo,Rome~~Exported by Ann,2024-01-01      => --data-to 3   => who,town~Ann,Oslo~Bo,Rome
            name,weight~,kilograms~A,2~B,3                             => --data-from 3 => name,weight~A,2~B,3
            name,grade~A,B+~B,2~C,3                                    => --data-from 2 => name,grade~A,B+~B,2~C,3
            Site,Lat,Lon,Alt~x,40.5,-8.5,2~Year,Month,Temp~2023,1,-1.2 => --header 3    => Year,Month,Temp~2023,1,-1.2
            Site,Lat,Lon~x,40.5,-8.5~Year,Month,Temp~2023,1,-1.2       => --header 3    => Year,Month,Temp~2023,1,-1.2
            team,size~a,1~b,2~c,4~~office,rent~Oslo,900                => --data-to 4   => team,size~a,1~b,2~c,4
            By,HR,~name,town,team~Ann,Oslo,red~Bo,Rome,blue            => --header 2    => name,town,team~Ann,Oslo,red~Bo,Rome,blue
            task,who~Buy,Ann~Fix,Bo~,~Call the plumber about the sink, => --data-to 5   => task,who~Buy,Ann~Fix,Bo~Call the plumber about the sink,
            ,,town~Ann,x,Oslo~Bo,y,Rome                                => --header 1    => ,,town~Ann,x,Oslo~Bo,y,Rome
            Name:,Town~Ann,Oslo~Bo,Rome                                => --header 1    => Name:,Town~Ann,Oslo~Bo,Rome
            d,t,n~2024-01-01,a,12~2024-01-02,b,31~2024-01-31,Total,43  => --data-to 3   => d,t,n~2024-01-01,a,12~2024-01-02,b,31
            who,n~a,5~b,6~Count,2                                      => --data-to 3   => who,n~a,5~b,6
            id,n~1,5~2,6~3,9~TRL,000003                                => --data-to 4   => id,n~1,5~2,6~3,9
            who,n~a,5~b,6~Rows: 2,                                     => --data-to 3   => who,n~a,5~b,6
            who,n~a,5~b,6~Generated 2024-01-01 10:00,                  => --data-to 3   => who,n~a,5~b,6
            id,n~1,5~2,6~End,                                          => --data-to 3   => id,n~1,5~2,6
            id,n,m~1,5,1~2,6,1~~Printed:,2024-01-01,                   => --data-to 3   => id,n,m~1,5,1~2,6,1
            who,at,n~Ann,x,10~Bo,y,15~Cy,,25                           => --data-to 4   => who,at,n~Ann,x,10~Bo,y,15~Cy,,25
            who,n~Alder,10~Birch,15~Total Freight,25                   => --data-to 4   => who,n~Alder,10~Birch,15~Total Freight,25
            name,town,~Ann,Oslo,ask~Bo,Rome,5~Cy,Bern,6                => --header 1    => name,town,~Ann,Oslo,ask~Bo,Rome,5~Cy,Bern,6
            name,,~Ann,Oslo,ask~Bo,Rome,5~Cy,Bern,6                    => --header 1    => name,,~Ann,Oslo,ask~Bo,Rome,5~Cy,Bern,6
            Name,,~Ann,Oslo,ask~Bo,Rome,call                           => --header 1    => Name,,~Ann,Oslo,ask~Bo,Rome,call
            `#name,score~Ann,failed~Bo,5~Cy,6`                         => --header 1    => #name,score~Ann,failed~Bo,5~Cy,6
            part,power~Rated,KW~A,2~B,3                                => --data-from 3 => part,power~A,2~B,3
            part,price~Net,EUR~A,2~B,3                                 => --data-from 3 => part,price~A,2~B,3
            part,volume~Unit,L~A,2~B,3                                 => --data-from 3 => part,volume~A,2~B,3
            name,weight~,kg~A,2                                        => --data-from 3 => name,weight~A,2
            name,volts,watts~Units,V,W~A,208,250                       => --data-from 3 => name,volts,watts~A,208,250
            site,depth,width~name,metres,metres~A,1,2~B,3,4            => --data-from 3 => site,depth,width~A,1,2~B,3,4
            site,sales~,$'000~A,1~B,3                                  => --data-from 3 => site,sales~A,1~B,3
            site,lead~,mg/L~A,ND~B,0.2~C,0.3                           => --data-from 3 => site,lead~A,ND~B,0.2~C,0.3
            name,age~string,integer~A,1~B,3                            => --data-from 3 => name,age~A,1~B,3
            site,area~name,km2~A,1~B,3                                 => --data-from 3 => site,area~A,1~B,3
            who,n~a,101~b,202~Total,304                                => --data-to 3   => who,n~a,101~b,202
            who,n~Ann,150~Bo,5~Cy,15~Di,30~Ed,50~Fay,250               => --data-to 7   => who,n~Ann,150~Bo,5~Cy,15~Di,30~Ed,50~Fay,250
            t,w,p~Quiz,10,25~Essay,15,40~Mid,25,60~Final,50,125        => --data-to 5   => t,w,p~Quiz,10,25~Essay,15,40~Mid,25,60~Final,50,125
            who,n,m~a,12,3~b,30,4~Jumla,42,7                           => --data-to 3   => who,n,m~a,12,3~b,30,4
            plan,n~Solo,9.99~Duo,19.99~Family,29.98                    => --data-to 4   => plan,n~Solo,9.99~Duo,19.99~Family,29.98
            who,n~a,3~b,9~c,2~d,8~e,5~Samtals,27                       => --data-to 6   => who,n~a,3~b,9~c,2~d,8~e,5
            who,n~a,10~b,15~c,30~d,20~e,25~Flo,100                     => --data-to 7   => who,n~a,10~b,15~c,30~d,20~e,25~Flo,100
            p,n,m~a,1,12.99~b,2,25.98~c,3,38.97~d,6,77.94~e,12,155.88  => --data-to 6   => p,n,m~a,1,12.99~b,2,25.98~c,3,38.97~d,6,77.94~e,12,155.88
            who,n~Total,35~a,10~b,25                                   => --data-from 3 => who,n~a,10~b,25
            Staff list~~name~Ann~Bo                                    => --header 3    => name~Ann~Bo
            Report,Sales~Owner,Ann~item,amount~a,1~b,5                 => --header 3    => item,amount~a,1~b,5
            Report,Sales~~item,amount~a,1~b,5                          => --header 3    => item,amount~a,1~b,5
            who,n,share~a,10.25,3~b,20.5,4~Total,30.75,3.5             => --data-to 3   => who,n,share~a,10.25,3~b,20.5,4
            """)
    void refusesWhatCanBeReadInTwoWays(String file, String option, String table) throws IOException {
        assertThatThrownBy(() -> csv(file, "")).hasMessageContainingAll("With " + option, ":\n  line ");
        assertThatThrownBy(() -> sheet(file, "")).hasMessageContainingAll("With " + option, ":\n  line ");
        assertThat(csv(file, option)).isEqualTo(table);
        assertThat(sheet(file, option)).isEqualTo(table);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            id;text~1;"Warm, light~Fits, washes~Good, too~ok" => id,text~1,Warm, light~Fits, washes~Good, too~ok
            name;price, EUR~A;1,50~B;2,25                     => name,price, EUR~A,1,50~B,2,25
            Sales, 2024~By Ann, Oslo~name;price~A;1,5~B;2,5   => name,price~A,1,5~B,2,5
            id,tags~1,a|b|c~2,d|e|f                           => id,tags~1,a|b|c~2,d|e|f
            id,tags~1,2;3;4~2,5;6;7~3,8;9;1                   => id,tags~1,2;3;4~2,5;6;7~3,8;9;1
            name,tags~Ann,a;b~Bo,c;d~Cy,e;f                   => name,tags~Ann,a;b~Bo,c;d~Cy,e;f
            address~"1 Hill Rd, Leeds"~Mill Lane; rear~A|B    => address~1 Hill Rd, Leeds~Mill Lane; rear~A|B
            name~Doe, Jo~Roe, Al~Poe, Ed                      => name~Doe, Jo~Roe, Al~Poe, Ed
            id,address~1,"12 High St~Leeds, UK"               => id,address~1,12 High St~Leeds, UK
            name,address~Ann,"12 High St~Leeds, UK"           => name,address~Ann,12 High St~Leeds, UK
            id→title~1→"Heroes" reissue~2→12" single          => id,title~1,"Heroes" reissue~2,12" single
            id→title~1→"Untitled~2→other                      => id,title~1,"Untitled~2,other
            id|remark~1|"the \\"blue\\" one"~2|"C:\\\\"       => id,remark~1,the "blue" one~2,C:\\
            id,path~1,"C:\\"~2,"D:\\x"                        => id,path~1,C:\\~2,D:\\x
            id|name~--+----~1|Ann~2|Bo                        => id,name~1,Ann~2,Bo
            id, name~1, "Doe, Jo" ~2, Bo                      => id,name~1,Doe, Jo~2,Bo
            """)
    void findsTheSeparatorAndTheQuoting(String file, String table) throws IOException {
        assertThat(csv(file, "")).isEqualTo(table);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            id→title→n~1→"Untitled→3~2→other→4~3→12"→5 => --quote none  => id,title,n~1,"Untitled,3~2,other,4~3,12",5
            id,title~1,"Untitled~2,other               => --quote none  => id,title~1,"Untitled~2,other
            id,name;alias~x,Ann;A~y,Bo;B               => --separator ; => id,name,alias~x,Ann,A~y,Bo,B
            a;b, EUR;c~A;1,50;x~B;2,25~C;3,10;y        => --separator ; => a,b, EUR,c~A,1,50,x~B,2,25,~C,3,10,y
            Sales, Oslo~a;b, EUR~A;1,50~B;2,25         => --separator ; => a,b, EUR~A,1,50~B,2,25
            who,n~a,1~b,2~~Acme Ltd~Internal use only  => --data-to 3   => who,n~a,1~b,2
            a,b,c~x,y,z~u,v,w~~office,town~HQ,Oslo     => --data-to 3   => a,b,c~x,y,z~u,v,w
            tags~a|b~c|d~e|f                           => --header 1    => tags~a|b~c|d~e|f
            1→Day→2024-04-30~2→Night→2024-04-30        => --header none => ,,~1,Day,2024-04-30~2,Night,2024-04-30
            Ann,ann@example.com~Bo,bo@example.com      => --header none => ,~Ann,ann@example.com~Bo,bo@example.com
            Ann,Oslo~Bo,Oslo~Cy,Oslo                   => --header none => ,~Ann,Oslo~Bo,Oslo~Cy,Oslo
            Ann,n/a~Bo,5                               => --header none => ,~Ann,n/a~Bo,5
            id→t~1→"a"~2→"b~3→c"                       => --quote none  => id,t~1,"a"~2,"b~3,c"
            Ann,2019~Bo,2021                           => --header none => ,~Ann,2019~Bo,2021
            id,n~1,5~2,6~"Broken, footer               => --quote       => id,n~1,5~2,6
            """)
    void namesTheOptionThatReadsIt(String file, String option, String table) throws IOException {
        assertThatThrownBy(() -> csv(file, ""))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(option.replace(" ;", " ';'"));
        assertThat(csv(file, option.equals("--quote") ? "--data-to 3" : option)).isEqualTo(table);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            when,n~Jan,100~Feb,120~Mar,130~Q1,350~Apr,90~May,140~Jun,190~Q2,420 => Q1 => 5 9
            when,n~Jan,101~Feb,120~Q1,221~Apr,90~May,143~Q2,233~Year,454        => Q1;Year => 4 7 8
            when,n~Jan 2024,101~Feb 2024,120~Q1 2024,221~Apr 2024,90~May 2024,143~Q2 2024,233 => Q1 2024 => 4 7
            when,n~Jan,101~Feb,120~Q1,221~Apr,90~May,143~Q2,233~H1,454~Jul,77~Q3,77 => Q1;H1 => 4 7 8 10
            w,n~a,11~b,22~Q1,33~c,14~d,25~Q2,39~H1,72~e,31~f,12~Q3,43~g,5~h,22~Q4,27~H2,70~Year,142~i,3 => Q1;H1;Year => 4 7 8 11 14 15 16
            when,n~Jan,101~Feb,120~Q1,221~Apr,90~May,143~Q2,233~Jul,0~Aug,0~Q3,0 => Q1 => 4 7 10
            when,n~Jan,100~Feb,100~Mar,200~Q1,400~Apr,90~May,143~Q2,233         => Q1 => 5 8
            when,n~Mar,92~Q1,92~Apr,11~May,25~Q2,36~Jul,101~Aug,22~Q3,123       => Q1 => 3 6 9
            when,n~Jan,101~Feb,120~Q1,222~Apr,90~May,143~Q2,233~Jul,~Aug,       => Q1 => 4 7
            when,n~Jan,1012~Feb,1201~Mar,1100~Q1,3313~Apr,900                   => Q1 => 5
            at,when,year,n~E,Jan,2024,101~E,Feb,2024,120~E,Q1,2024,221~W,Jan,2024,90~W,Feb,2024,143~W,Q1,2024,233 => Q1 => 4 7
            what,n~tea,130~jam,231~Zahlung,361~oil,17~ham,45~Zahlung,62         => Zahlung => 4 7
            who,n~a,12~b,31~Alls East,43~c,11~d,25~Alls West,36~e,7             => Alls * => 4 7
            when,n~Jan,101~Feb,120~Total Q1,221~Apr,90                          => Total Q1 => 4
            what,n~Colgate,12~Crest,13~Colgate Total,25~Oral,4                  => Colgate Total => 4
            w,n~Jan,1000~Feb,1000~Mar,1000~Q1,3000~Apr,1000~May,1000~Jun,1000~Q2,3000~Total,6000 => Q1 => 5 9 10
            w,n~Jan,120~Feb,135~Mar,142~Q1,397~Apr,0~May,0~Q2,0~Year,397        => Q1;Year => 5 8 9
            w,due,n~Jan,,120~Feb,Q2,135~Mar,,142~Q1,,397~Apr,,151~May,,117~Q2,,268 => Q1 => 5 8
            w,n~Q1,101~Q2,120~2023,221~Q1,90~Q2,143~2024,233                    => 2023 => 4 7
            d,n~2024-01-01,120~2024-01-02,35~January,155~2024-02-01,41~2024-02-02,17~February,58 => January;February => 4 7
            d,w,n~2024-01-01,a,120~2024-01-02,b,35~2024-01-31,Total January,155~2024-02-01,a,4 => Total January => 4
            at,n~F,1204~S,2351~Europe,3555~J,310~C,161~Asia,471~P,871~Ch,552~Americas,1423~World,5449 => Europe;Asia;Americas;World => 4 7 10 11
            row,n~East,3551~Apples,1200~Pears,2351~North,7~Plums,7~West,472~Apples,311~Pears,161 => East;North;West => 2 5 7
            what,n~Sales,12000~Fees,3450~Total Income,15450~Rent,1500~Pay,5200~Total Costs,6700~Net,8750 => Net => 4 7 8
            at,what,n,mean~E,a,120,3~E,b,235,5~E,,355,4~W,a,311,1~W,b,161,3~W,,472,2 => (blank 2) => 4 7
            what,n~Sales,12013~Goods,-4101~Gross,7912~Pay,-3711~Operating,4201~Tax,-1050~Net,3151 => Gross;Operating;Net => 4 6 8
            at,what,n~E,,995~E,Apples,995~W,,3209~W,Apples,791~W,Pears,1419~W,Plums,999 => (blank 2) => 2 4
            at,sex,n~Peru,All,2901~Peru,M,2331~Peru,F,570~Chile,All,1487~Chile,M,700~Chile,F,787 => All => 2 5
            who,ref,n~Acme,A,1200.50~Acme,B,310.25~Acme,,1510.75~Bolt,C,7       => (blank 2) => 4
            n,when~101,Jan~120,Feb~221,Q1~90,Apr~143,May~233,Q2                 => Q1 => 4 7
            g,n~E,101~E,120~E Total,222~W,90~W,143~W Total,234~N,1              => * Total => 4 7
            g,n,mean~a,101,3~b,120,5~Subtotal,221,4~c,7,1~d,9,1~e,2,1~f,2,1~g,4,1 => Subtotal => 4
            """)
    void asksWhetherLinesThatAddUpAreTotals(String file, String labels, String totals) throws IOException {
        List<String> lines = new ArrayList<>(List.of(file.split("~")));
        List.of(totals.split(" ")).reversed().forEach(line -> lines.remove(Integer.parseInt(line) - 1));
        String named = "--totals '" + labels.replace(";", "' --totals '") + "':";

        assertThatThrownBy(() -> csv(file, "")).hasMessageContainingAll(named, named.replace("--", "--not-"));
        assertThatThrownBy(() -> sheet(file, "")).hasMessageContaining(named);
        assertThat(csv(file, "--totals " + labels)).isEqualTo(String.join("~", lines));
        assertThat(sheet(file, "--totals " + labels)).isEqualTo(String.join("~", lines));
        assertThat(csv(file, "--not-totals *")).isEqualTo(file);
    }

    @Test
    void findsSubtotalsOfLongGroups() {
        String group = "row,13~".repeat(150) + "Alls,1950~";

        assertThatThrownBy(() -> csv("who,n~" + group.repeat(3), "")).hasMessageContaining("--totals 'Alls'");
    }

    @Test
    void keepsTheLinesThatItsUserCallsRows() throws IOException {
        String file = "what,n~tea,130~jam,231~Total,361";

        assertThat(csv(file, "--not-totals total")).isEqualTo(file);
        assertThat(csv(file, "--not-totals *")).isEqualTo(file);
        assertThat(csv(file, "--data-to 4")).isEqualTo(file);
        assertThat(csv(file, "--totals t* --not-totals tea")).isEqualTo("what,n~tea,130~jam,231");
    }

    @Test
    void refusesALabelOfTotalsThatMostLinesHave() {
        assertThatThrownBy(() -> csv("when,n~Q1,1~Q2,5~Q3,2", "--totals Q1"))
                .hasMessageContaining("names 3 of its 3 lines");
    }

    @Test
    void leavesOutNoRowThatOnlySharesALabelWithTotals() throws IOException {
        String tasks = "task,due,n~Roof,Q3,500~Door,May,70~Wall,Q4,90";
        String costs = "what,n~Rent,1204~Power,311~Office costs,1515~Tax,19~Bank costs,45~Ink,2";

        assertThat(csv(tasks, "--totals Q1")).isEqualTo(tasks);
        assertThatThrownBy(() -> csv(costs, "--totals * costs")).hasMessageContaining("--not-totals 'Bank costs'");
        assertThat(csv(costs, "--totals * costs --not-totals bank costs"))
                .isEqualTo(costs.replace("~Office costs,1515", ""));
        assertThatThrownBy(() -> csv(costs, "--totals Tax --not-totals tax")).hasMessageContaining("name line 5");
    }

    @Test
    void refusesRowsThatAddUpToTwiceTheirTotal() throws IOException {
        String pivot = "row,n~East,355~Apples,120~Pears,235~West,472~Apples,311~Pears,161~Grand Total,827";

        assertThatThrownBy(() -> csv(pivot, "")).hasMessageContaining("--totals 'East' --totals 'West'");
        assertThat(csv(pivot, "--totals East;West")).isEqualTo("row,n~Apples,120~Pears,235~Apples,311~Pears,161");
        assertThatThrownBy(() -> csv("row,n~E,3~a,1~b,2~W,4~a,4~Total,7", ""))
                .hasMessageContaining("several times the total on line 7");
    }

    @Test
    void takesAnyLetterAsASeparatorAndAnythingAboveTheHeader() throws IOException {
        assertThat(csv("\"Broken~a§b~£§\"x§y\"", "--separator § --header 2")).isEqualTo("a,b~£,x§y");
    }

    @Test
    void quotesNothingOfAFileThatPrivacyRulesMayCover() {
        Table table = new Table() {
            @Override
            public boolean hidesAny(List<String> headers) {
                return headers.contains("salary");
            }
        };

        assertThatThrownBy(() -> read("a.csv", bytes("name,salary~,EUR~Ann,512~Bo,600"), "", table))
                .hasMessageContaining("line 3: xxx | 999")
                .hasMessageNotContaining("Ann");
        assertThatThrownBy(() -> read("a.csv", bytes("name,salary~a,12~b,31~Ann,43~c,11~d,25~Ann,36"), "", table))
                .hasMessageContaining("--not-totals LABEL")
                .hasMessageNotContaining("Ann");
    }

    @Test
    void refusesMillionsOfBlankLines() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes("a,b~1,2" + "~".repeat(FileLimits.BLANK_LINES + 9)));
        }

        assertThatThrownBy(() -> read("a.csv.gz", packed.toByteArray(), "", new Table()))
                .hasMessageContaining("ten million blank lines");
    }

    private static String csv(String file, String options) throws IOException {
        return read("a.csv", bytes(file), options, new Table());
    }

    private static String sheet(String file, String options) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (org.dhatim.fastexcel.Workbook book = new org.dhatim.fastexcel.Workbook(bytes, "tests", "1.0")) {
            Worksheet sheet = book.newWorksheet("Data");
            String[] lines = file.split("~", -1);
            for (int row = 0; row < lines.length; row++) {
                String[] cells = lines[row].split(",", -1);
                for (int column = 0; column < cells.length; column++) {
                    sheet.value(row, column, cells[column]);
                }
            }
        }
        return read("a.xlsx", bytes.toByteArray(), options, new Table());
    }

    private static String read(String name, byte[] bytes, String options, Table table) throws IOException {
        TableFile file = Formats.open(name, FileBytes.of(bytes), bytes.length);
        file.read(file.sheets().getFirst(), options(options), table);
        return table.toString();
    }

    private static byte[] bytes(String file) {
        return file.replace('~', '\n').replace('→', '\t').getBytes(UTF_8);
    }

    private static ReadOptions options(String text) {
        Map<String, String> given = new HashMap<>();
        Pattern.compile("(--\\S+) (.+?)(?= --|$)")
                .matcher(text.replace("--header none", "--header 0"))
                .results()
                .forEach(option -> given.put(option.group(1), option.group(2)));
        return new ReadOptions(
                "UTF-8",
                Optional.ofNullable(given.get("--separator"))
                        .map(it -> it.charAt(0))
                        .orElse(null),
                Optional.ofNullable(given.get("--quote"))
                        .map(it -> ReadOptions.Quote.valueOf(it.toUpperCase(Locale.ROOT)))
                        .orElse(null),
                line(given.get("--header")),
                line(given.get("--data-from")),
                line(given.get("--data-to")),
                Set.of(),
                false,
                labels(given.get("--totals")),
                labels(given.get("--not-totals")),
                false);
    }

    private static Labels labels(@Nullable String all) {
        return all == null ? Labels.NONE : new Labels(List.of(all.split(";")));
    }

    private static @Nullable Long line(@Nullable String number) {
        return number == null ? null : Long.valueOf(number);
    }

    private static class Table implements RowSink {
        private final List<String> headers = new ArrayList<>();
        private final List<List<@Nullable Object>> rows = new ArrayList<>();

        @Override
        public void column(String header, Profiler profiler) {
            headers.add(header);
        }

        @Override
        public void row(List<@Nullable Object> cells) {
            rows.add(cells);
        }

        @Override
        public void note(String note) {}

        @Override
        public String toString() {
            return String.join(",", headers)
                    + rows.stream()
                            .map(row -> IntStream.range(0, headers.size())
                                    .mapToObj(column -> Optional.ofNullable(Cells.at(row, column))
                                            .map(cell -> Cells.text(cell).replace('\n', '~'))
                                            .orElse(""))
                                    .collect(Collectors.joining(",", "~", "")))
                            .collect(Collectors.joining());
        }
    }
}
